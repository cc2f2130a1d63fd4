"""Endurance runs."""
