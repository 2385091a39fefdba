"""pytest's fixtures. A test gets the one of a name in its class, its module or the nearest conftest.py."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import dirname, join
from typing import TYPE_CHECKING, Final

from lodemap.files.roles import is_named_as_test
from lodemap.files.tree import folders_above
from lodemap.resolve.joining import Domain, noted_in, noted_providers
from lodemap.resolve.memo import remembered
from lodemap.resolve.values import VALUES, Instance
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import DEFINITION_INDEX, NORMAL_KEY, OPERANDS

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

FIXTURE: Final = "fixture"

_CONFTEST: Final = "conftest.py"


class Fixtures(Domain):
    is_renamable = False  # the parameter that asks for it has uses of its own

    def providers(self, use: Expr, file: FileFacts) -> Sequence[Definition]:
        """The operand is the function or class that asks."""
        return self.fixtures_for(file.definitions[use[OPERANDS][0][DEFINITION_INDEX]], use[NORMAL_KEY])

    def fixtures_for(self, asker: Definition, name: str) -> Sequence[Definition]:
        """One that is in sight. Else a plugin may bring any of that name from outside the tests' own files."""
        declared = self._declared(name)
        if not declared:
            return ()
        owner = self.resolver.classes.owner(asker)
        member = owner and self.resolver.members.lookup(Instance(owner), name, VALUES)
        in_sight = (*(member.definitions if member else ()), *self._in_sight(asker.file, name))
        # A fixture that asks for its own name gets the one that it overrides.
        if nearest := next((each for each in in_sight if each is not asker and each in declared), None):
            return [nearest]
        return [each for each in declared if each is not asker and not is_named_as_test(each.file.path)]

    @remembered
    def _declared(self, name: str) -> dict[Definition, None]:
        return dict.fromkeys(noted_providers(self.resolver, FIXTURE, name))

    @remembered
    def _in_sight(self, file: FileFacts, name: str) -> list[Definition]:
        found: list[Definition] = []
        for module in modules_above(self.resolver, file):
            found += self.resolver.scopes.lookup(name, 0, module.definitions[0], VALUES).definitions
            found += (each for each in noted_in(module, FIXTURE, name) if not each.parent)
        return found


def modules_above(resolver: Resolver, file: FileFacts) -> Iterator[FileFacts]:
    """A test's own file, then each conftest.py that applies to it, nearest first."""
    yield file
    for folder in folders_above(dirname(file.path)):
        if (path := join(folder, _CONFTEST)) in resolver.sources.languages and path != file.path:
            yield resolver.facts(path)
