"""Checks an installation with simulated data."""
