import streamlit as st

from lesson.page.hosting import Hosting
from lesson.site.launcher import app_arguments

app = st.App(**app_arguments(Hosting()))
