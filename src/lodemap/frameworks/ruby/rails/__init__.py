"""Rails. Each part is imported when it is first needed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.framework import Framework, Trigger

if TYPE_CHECKING:
    from lodemap.frameworks.routing.model import Route
    from lodemap.frameworks.values import Values

TRIGGER: Final = Trigger("Rails", imports=("rails",), names=("Rails", "draw", "resources"), dependency="rails")


class Rails(Framework):
    loaded_files = (r"(config|db|lib/generators|app/(channels|mailboxes|policies|serializers|validators))/.*",)

    def routes(self, values: Values) -> Iterable[Route]:
        from lodemap.frameworks.ruby.rails.routes import drawn_routes

        return drawn_routes(values)
