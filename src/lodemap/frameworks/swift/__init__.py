"""The frameworks of Swift applications."""
