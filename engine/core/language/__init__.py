"""Text in the reader's language, and numbers and dates as the reader's region writes them."""
