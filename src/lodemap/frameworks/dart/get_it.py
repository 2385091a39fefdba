"""get_it. Its stub types what `getIt<Cart>()` gives."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger("get_it", imports=("package:get_it",))


class GetIt(Framework):
    stubs = dict.fromkeys(TRIGGER.imports, "<dart>/get_it.dart")
