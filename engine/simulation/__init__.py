"""A simulated test rig."""
