"""HTML that the page, the projector and the offline file all show. It needs no Streamlit."""
