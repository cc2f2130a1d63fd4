"""The two papers' tables, measured again."""
