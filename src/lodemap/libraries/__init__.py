"""Reads the files of installed libraries, and of nothing else outside the project."""
