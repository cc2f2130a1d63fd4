"""The PDF writer for reports, which needs Qt."""
