"""The Train page, and its board of four views."""
