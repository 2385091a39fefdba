"""How the resolver gets what is known of languages and frameworks, none of which it may import."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from lodemap.resolve.framework_rules import FrameworkRules
    from lodemap.resolve.installed import Ecosystem
    from lodemap.resolve.joining import Domain
    from lodemap.resolve.resolver import Resolver
    from lodemap.resolve.rules import Rules
    from lodemap.resolve.sources import Sources


class Loader(Protocol):
    """The module `frameworks.loading` is one."""

    def rules(self, resolver: Resolver, family: str) -> Rules: ...

    def ecosystem(self, family: str) -> type[Ecosystem]: ...

    def frameworks_with_rules(self, sources: Sources, family: str) -> list[str]:
        """The ids of the frameworks that a project uses with a family, and that override some hook."""

    def framework(self, resolver: Resolver, id: str) -> FrameworkRules: ...

    def domains_with_implied_keys(self, sources: Sources) -> list[str]: ...

    def domain(self, resolver: Resolver, name: str) -> Domain: ...
