"""Recording from a sound card, a USB accelerometer or the simulated rig."""
