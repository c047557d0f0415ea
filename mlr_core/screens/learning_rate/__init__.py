"""The Learning rate page, and its boards."""
