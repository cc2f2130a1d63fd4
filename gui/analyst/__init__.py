"""The analyst's window, for examining one recording by hand."""
