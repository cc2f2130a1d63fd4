"""The parsing of tables, shared by text files and workbooks."""
