"""The one place for benches, bearings and noise limits, and the window's choice of bench."""
