"""Riverpod. Its stub types what `ref.watch(provider)` gives, for written and for generated providers."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger(
    "Riverpod",
    imports=("package:riverpod", "package:flutter_riverpod", "package:hooks_riverpod", "package:riverpod_annotation"),
    dependency="(flutter_|hooks_)?riverpod",
)


class Riverpod(Framework):
    stubs = dict.fromkeys(TRIGGER.imports, "<dart>/riverpod.dart")
