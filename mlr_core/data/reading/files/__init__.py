"""From a file's bytes to grids of text cells. `sheets.py` chooses the module for each format."""
