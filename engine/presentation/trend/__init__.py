"""An endurance run as sentences, charts and lines of text."""
