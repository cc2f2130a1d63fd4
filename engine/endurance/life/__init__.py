"""A life test of several bearings."""
