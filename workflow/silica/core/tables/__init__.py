"""Read a table as people saved it into typed columns. Start at `table.read_table`."""
