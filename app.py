import streamlit as st

from lesson.ui.hosting import Hosting
from lesson.ui.server.launcher import ingredients

app = st.App(**ingredients(Hosting()))
