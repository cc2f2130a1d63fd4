"""Findings, notices and numbers as text."""
