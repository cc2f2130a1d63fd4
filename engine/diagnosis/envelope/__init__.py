"""Damage located from the rate at which its impacts repeat."""
