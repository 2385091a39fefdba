"""What a framework's module declares: a `TRIGGER`, and one subclass of `Framework`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from lodemap.resolve.framework_rules import FrameworkRules

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader
    from lodemap.frameworks.routing.model import Route
    from lodemap.frameworks.values import Values


class Trigger(NamedTuple):
    """What shows that a project uses a framework. It is read without importing the module, so write only literals."""

    name: str  # as users know it
    imports: tuple[str, ...] = ()  # a file imports one of these modules, or one inside it
    names: tuple[str, ...] = ()  # or it calls or reads one of these names
    defines: tuple[str, ...] = ()  # or it defines one of these at its top
    words: tuple[str, ...] = ()  # or its text holds one of these
    dependency: str = ""  # a pattern for the whole name of its package in a manifest, in any case
    is_tooling: bool = False  # `map` names it even where only development needs it


class Framework(FrameworkRules):
    """Every part is optional. `FrameworkRules` has those that the resolver asks about."""

    route_order: ClassVar[int] = 0  # where two frameworks find a route in the same call, the lower one is right
    applications: ClassVar[Mapping[str, str]] = {}  # a call of one of these names is an entry point, described so
    # Patterns for the paths, from a package's folder, of the files that it loads and uses for where they are.
    # They count in the packages that have the trigger's dependency.
    loaded_files: ClassVar[tuple[str, ...]] = ()
    routes_label: ClassVar[str] = ""  # the name beside its routes, if that is not the trigger's

    @staticmethod
    def read(file: "FileReader") -> None:
        """Adds sites and definitions to the facts of a file that shows the trigger, as it is indexed."""

    def routes(self, values: "Values") -> "Iterable[Route]":
        """The HTTP routes that the project declares with it."""
        return ()
