"""Turns a file, and the setup given for it, into a recording. Start at `load`."""
