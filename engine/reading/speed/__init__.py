"""The shaft speed from a file's tacho channel, logged speed column or name."""
