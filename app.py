import streamlit as st

from lesson.page.hosting import Hosting
from lesson.site.launcher import ingredients

app = st.App(**ingredients(Hosting()))
