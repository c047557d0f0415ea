"""Labelled points: the Dataset, generators, samples, and reading and writing tables."""
