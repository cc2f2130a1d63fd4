"""The Tuning tab, where a model is tuned and methods are compared."""
