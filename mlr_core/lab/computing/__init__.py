"""Results for settings: computed once, within limits."""
