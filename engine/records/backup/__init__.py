"""Backups and handovers: one zip file, which a restore merges into the data folder."""
