"""Options that several verbs share, and the functions that turn them into settings."""
