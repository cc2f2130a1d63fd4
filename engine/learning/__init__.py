"""Classifiers, honest splits, tuning and the trained model."""
