"""Keeps the index equal to the disk, and hands out unchanging snapshots of it."""
