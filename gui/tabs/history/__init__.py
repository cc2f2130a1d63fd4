"""Find an earlier diagnosis."""
