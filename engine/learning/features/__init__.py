"""The numbers that a model is shown of each window of a recording."""
