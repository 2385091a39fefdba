"""The package `collection`. Its stub declares the extensions that hand elements back."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger("collection", imports=("package:collection",))


class Collection(Framework):
    stubs = dict.fromkeys(TRIGGER.imports, "<dart>/collection.dart")
