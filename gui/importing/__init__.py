"""Bringing files in: the import dialog, and the table and preview that the Dataset tab shares with it."""
