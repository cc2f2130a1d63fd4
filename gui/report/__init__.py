"""Reports as PDF, and the dialog that exports them."""
