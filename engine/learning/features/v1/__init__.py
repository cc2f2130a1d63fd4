"""The features of saved models, which must never change. Better ones get a new folder."""
