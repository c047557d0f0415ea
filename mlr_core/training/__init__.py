"""Solvers as pure steps, the one loop that drives them, and what can be said about a run."""
