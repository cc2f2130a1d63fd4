"""One verdict from the classifier, the envelope evidence and the signal's quality."""
