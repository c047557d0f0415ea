"""The tabs of the Evaluate page."""
