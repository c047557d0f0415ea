"""The server's plumbing: its routes, its memory, and whose work goes first."""
