"""The command line's words and what they ask for. The verbs themselves are in main.py."""
