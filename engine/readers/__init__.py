"""Files to recordings, one module per format."""
