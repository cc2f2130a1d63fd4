"""A classifier that locates damage by the bearing's own fault lines."""
