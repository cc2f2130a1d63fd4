"""The lab's record: jobs, specimens and lots, and what is filed under them."""
