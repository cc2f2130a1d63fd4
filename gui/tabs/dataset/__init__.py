"""The Dataset tab: the labelled recordings that a model is trained on."""
