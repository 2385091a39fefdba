"""UIKit. The stub beside this module gives the bases of its classes, so that a base's extensions are found."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger("UIKit", imports=("UIKit",))


class UiKit(Framework):
    pass
