"""One path from a file as people saved it to typed columns: `table.read_table`."""
