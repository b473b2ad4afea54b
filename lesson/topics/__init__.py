"""One folder for each page: its prose, its experiments, its pictures and its parts.

A part is an interactive block. It is in a file named `*_part.py`, and needs Streamlit.
"""
