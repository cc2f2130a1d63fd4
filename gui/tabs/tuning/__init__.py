"""Tuning a model, and comparing methods."""
