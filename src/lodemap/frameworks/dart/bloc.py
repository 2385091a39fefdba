"""Bloc. Its stub types a bloc's `state`, its handlers' events, and what its widgets and tests are given."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger(
    "Bloc",
    imports=("package:bloc", "package:flutter_bloc", "package:hydrated_bloc", "package:bloc_test"),
    dependency="(flutter_|hydrated_)?bloc",
)


class Bloc(Framework):
    stubs = dict.fromkeys(TRIGGER.imports, "<dart>/bloc.dart")
