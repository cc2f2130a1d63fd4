"""Noise grading: velocity in the bands of ISO 15242, against a lab's own limits."""
