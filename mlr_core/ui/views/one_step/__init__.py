"""The tabs of the One step page."""
