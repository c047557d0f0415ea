"""The Evaluate page, and its boards."""
