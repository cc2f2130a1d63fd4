"""What text files and workbooks share."""
