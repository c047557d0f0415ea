"""Exercises to work by hand: making them, marking them, and printing them."""
