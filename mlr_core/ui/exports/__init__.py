"""Files to take home. No Streamlit in here."""
