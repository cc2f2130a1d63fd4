"""Indicators against time, with alarm levels."""
