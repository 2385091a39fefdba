"""Guided walks through a project, each on one topic."""
