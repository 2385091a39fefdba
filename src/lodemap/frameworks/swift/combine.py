"""Combine. The stub beside this module declares the publishers, so that a subscriber's closure knows its values."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger("Combine", imports=("Combine",))


class Combine(Framework):
    pass
