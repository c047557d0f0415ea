"""Tables that a visitor uploads, and points that they draw."""
