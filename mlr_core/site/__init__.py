"""The static site: the same lab, with Python in the browser."""
