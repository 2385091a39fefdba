"""Facts about one file, and the walk that makes them from a syntax tree."""
