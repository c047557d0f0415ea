"""From a grid of cells to a table: which rows are its header and its data, and what its columns declare."""
