"""The Streamlit app. Nothing in here is public."""
