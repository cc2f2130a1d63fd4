"""One content model for reports, and its Qt-free writers."""
