"""Marking a class: from the files that students hand in, to marks, a gradebook and a report."""
