"""What every page is built from: Streamlit's controls, the session and the browser's storage."""
