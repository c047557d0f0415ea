"""Panels that several pages' boards have."""
