"""Gatsby."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger("Gatsby", imports=("gatsby",), dependency="gatsby")


class Gatsby(Framework):
    loaded_files = (r"src/(pages|api)/.*|src/html\.\w+|gatsby-\w+\.\w+",)
