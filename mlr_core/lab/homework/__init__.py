"""A student's work: the record, its file, and how it is marked."""
