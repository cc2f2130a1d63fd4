"""Envelope analysis, which locates damage from the rate at which its impacts repeat."""
