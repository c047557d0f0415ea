"""The Streamlit host. It lays out what the lab gives it, and passes events back."""
