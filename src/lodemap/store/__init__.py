"""SQLite: the schema, transactions and recovery. It knows nothing of what facts mean."""
