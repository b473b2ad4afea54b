"""A lecture, and the room that answers back. It needs no Streamlit."""
