"""Frameworks in which routes are added to router objects, and routers are mounted on each other."""
