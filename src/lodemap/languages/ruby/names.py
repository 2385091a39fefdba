"""The words that lowering and rules agree on."""

from typing import Final

INCLUDED: Final = "include "  # + name: a hidden definition that says that a file's top level includes that module
BLOCK_RUNNERS: Final = ("instance_eval", "instance_exec")  # they run a block with their receiver as `self`
