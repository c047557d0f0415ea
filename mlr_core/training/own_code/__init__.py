"""Checking and replaying what students have written themselves."""
