"""The words that lowering and rules agree on."""

from typing import Final

INCLUDED: Final = "include "  # + name: a hidden definition that says that a file's top level includes that module
