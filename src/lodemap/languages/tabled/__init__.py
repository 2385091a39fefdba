"""Languages that are described by a table: a query whose captures say what the syntax means."""
