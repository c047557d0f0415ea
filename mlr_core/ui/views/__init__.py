"""The contents of the pages' tabs."""
