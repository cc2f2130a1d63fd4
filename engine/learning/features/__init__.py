"""The features that a model computes from each window of a recording."""
