"""The sentence for each notice's code, by subject."""
