"""Binds names to definitions, from facts alone."""
