"""Provider. Its stub types what `context.read<Cart>()` and `Consumer<Cart>` give. Bloc exports those too."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger("Provider", imports=("package:provider", "package:flutter_bloc"))


class Provider(Framework):
    stubs = {"package:provider": "<dart>/provider.dart"}
