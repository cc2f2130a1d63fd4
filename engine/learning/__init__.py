"""Classifiers, hold-out splits, tuning and the trained model."""
