"""Endurance runs: their order, alarms and lives."""
