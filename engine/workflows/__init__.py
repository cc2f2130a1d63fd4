"""Whole jobs: what the window and the command line call."""
