"""Choosing a learning rate or a penalty by trying many."""
