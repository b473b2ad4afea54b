"""The HTML that every topic draws with. It needs no Streamlit."""
