"""Numbers that are read off a run."""
