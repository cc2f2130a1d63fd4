"""The panels beside the analyst's plots."""
