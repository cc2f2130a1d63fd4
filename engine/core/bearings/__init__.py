"""Bearings: their geometry, their fault orders and their names."""
