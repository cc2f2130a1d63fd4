"""Findings and notices as text."""
