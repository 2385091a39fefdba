"""The second pass, for sites that proof could not bind. It never feeds the first."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lodemap.resolve.references import Mentions
    from lodemap.resolve.resolver import Resolver
    from lodemap.resolve.targets import Target
    from lodemap.syntax.expressions import Expr
    from lodemap.syntax.facts import FileFacts


class SecondPass:
    def __init__(self, resolver: Resolver, mentions: Mentions) -> None:
        self.resolver = resolver

    def targets(self, site: Expr, call: Expr | None, file: FileFacts) -> list[Target]:
        return []
