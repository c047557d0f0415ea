"""Answers to the lessons' questions: checking them, handing them in, and marking a class."""
