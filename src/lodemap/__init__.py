"""A local map of a codebase."""
