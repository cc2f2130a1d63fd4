"""Measurement of the shaft speed from the vibration itself."""
