"""Finds the definitions and files that can be deleted. Each test errs towards "used", since people act on the list."""
