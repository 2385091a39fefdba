"""Adds lodemap to the settings of coding agents, takes it out again, and checks it."""
