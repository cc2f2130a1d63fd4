"""The Diagnosis tab, which gives a verdict on each dropped recording."""
