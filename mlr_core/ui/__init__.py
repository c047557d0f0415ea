"""The Streamlit host. It draws screens, passes events back, and keeps the server fit for a class."""
