"""Lessons: what one is, its file, giving one, and writing one."""
