"""The History tab, where earlier diagnoses are found."""
