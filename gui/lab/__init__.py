"""Dialogs for the lab's record, which several tabs share."""
