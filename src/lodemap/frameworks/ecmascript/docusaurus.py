"""Docusaurus."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger("Docusaurus", imports=("@docusaurus",), dependency="@docusaurus/core")


class Docusaurus(Framework):
    loaded_files = (r"src/(pages|theme)/.*|sidebars\.\w+",)
