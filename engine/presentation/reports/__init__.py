"""The content of reports, and the writers that need no Qt."""
