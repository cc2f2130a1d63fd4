"""Results as sentences, reports, charts and JSON."""
