"""Who uses what: around one symbol, and across the whole project."""
