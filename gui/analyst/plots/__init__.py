"""The plots of the analyst's window. Each follows the session, and computes only while it is visible."""
