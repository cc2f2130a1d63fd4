"""Diagnoses on screen: the table and the detail that the Diagnosis and History tabs share."""
