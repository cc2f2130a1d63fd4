"""The Trend tab, which follows endurance runs."""
