"""Incoming inspection: recording from a device, and grading noise."""
