"""Links each use of a key to the definitions that provide it. `syntax/joins.py` says what a key is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, ClassVar, Final

from lodemap.files.roles import is_production
from lodemap.resolve.targets import RIVAL, Target
from lodemap.resolve.values import ALL_SPACES
from lodemap.syntax.expressions import Expr, name_in
from lodemap.syntax.facts import HIDDEN, Definition, FileFacts
from lodemap.syntax.fields import DOMAIN, IS_CERTAIN, NORMAL_KEY, RECEIVER
from lodemap.syntax.joins import FORWARDING_KINDS, FORWARDS_TO, PROVIDES, USES, is_key_use, keys_provided_by

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

BY_KEY: Final = 0.96
_MOST_GUESSES: Final = 32


class Domain:
    """One kind of key. Each has a module in `frameworks/domains`, whose name is the domain's."""

    # A use reaches every provider, as an event reaches all its handlers. Otherwise it means only one of them.
    joins_all: ClassVar[bool] = False
    needs_provider: ClassVar[bool] = True  # a use that loses its provider is broken
    carries: ClassVar[str] = ""  # the label of its links where they lead from one service to another
    topic: ClassVar[str] = ""  # the tour that visits the code which uses its keys
    is_renamable: ClassVar[bool] = True  # where a use spells its provider's name, changing just that word is enough
    # Its providers are costly to find, so only the second pass links its uses, and only when a question needs them.
    is_inferred: ClassVar[bool] = False

    def __init__(self, resolver: Resolver, name: str) -> None:
        self.resolver = resolver
        self.memo = resolver.memo
        self.name = name

    def providers(self, use: Expr, file: FileFacts) -> Sequence[Definition]:
        """All that a KEY expression in a file may mean."""
        return noted_providers(self.resolver, self.name, use[NORMAL_KEY])

    def implied_keys(self, definition: Definition) -> Iterable[str]:
        """The keys of the uses for which `providers` may give a definition, other than by `noted_providers`.

        Every question about a symbol's uses asks this, so it must rule most definitions out at a glance.
        """
        return ()

    def is_certain(self, use: Expr, file: FileFacts) -> bool:
        """Otherwise even a single provider is a guess."""
        return bool(use[IS_CERTAIN])

    def choose(self, providers: Sequence[Definition], use: Expr, file: FileFacts) -> Sequence[Definition]:
        """Narrows several providers. Production code means no test's, and a service means its own."""
        if is_production(file.path):
            providers = [each for each in providers if is_production(each.file.path)] or providers
        return providers if self.joins_all else nearest(providers, file)

    def is_broken_without(self, provider: Definition, file: FileFacts) -> bool:
        """Whether a use in a file fails once its only provider is gone."""
        return self.needs_provider


def noted_providers(resolver: Resolver, domain: str, key: str) -> list[Definition]:
    """Those that `provide_key` noted."""
    files = map(resolver.facts, resolver.sources.files_with(f"{PROVIDES}{domain}:{key}"))
    return [provider for file in files for provider in noted_in(file, domain, key)]


def noted_in(file: FileFacts, domain: str, key: str) -> list[Definition]:
    return [file.definitions[index] for index in file.postings.get(f"{PROVIDES}{domain}:{key}", ())]


def nearest(providers: Sequence[Definition], file: FileFacts) -> list[Definition]:
    """Those that share the most folders with a file."""
    folder = file.path
    while folder := folder.rpartition("/")[0]:
        if inside := [provider for provider in providers if provider.file.path.startswith(f"{folder}/")]:
            return inside
    return list(providers)


def key_targets(resolver: Resolver, use: Expr, file: FileFacts, infers: bool = True) -> list[Target]:
    """Empty where nothing in the project provides the key: the site is then only text."""
    domain = resolver.domain(use[DOMAIN])
    if domain.is_inferred and not infers:
        return [(None, 0.0, "unknown")]
    providers = list(dict.fromkeys(domain.providers(use, file)))
    chosen = domain.choose(providers, use, file) if len(providers) > 1 else providers
    reached = dict.fromkeys(each for provider in chosen for each in _reached_through(resolver, provider))
    if domain.is_certain(use, file) and (domain.joins_all or len(chosen) == 1):
        return [(each, BY_KEY, "key") for each in reached]
    return [(each, RIVAL, "guess") for each in islice(reached, _MOST_GUESSES)]


def _reached_through(resolver: Resolver, provider: Definition) -> Iterator[Definition]:
    if not provider.flags & HIDDEN or not provider.index:
        yield provider
    if provider.kind in FORWARDING_KINDS and (named := provider.value and name_in(provider.value)):
        if is_key_use(named):  # a config names its handler by another key
            targets = key_targets(resolver, named[RECEIVER], provider.file)
            yield from (each for each, score, _ in targets if each and score == BY_KEY)
            return
        found = resolver.resolve(named, provider.file, ALL_SPACES).definitions
        yield from (each for each in found[-1:] if not each.file.is_stub)


def key_users(
    resolver: Resolver, wanted: Collection[Definition], names: Iterable[str] = (), infers: bool = True
) -> Iterator[tuple[FileFacts, str]]:
    """Each file that uses a key of one of these definitions, and the name at its sites. `names` are their names."""
    implying = map(resolver.domain, resolver.loader.domains_with_implied_keys(resolver.sources))
    domains = [each for each in implying if infers or not each.is_inferred]
    keys = {key for definition in wanted for key in keys_provided_by(definition)}
    keys.update((each.name, key) for each in domains for definition in wanted for key in each.implied_keys(definition))
    for posting in (FORWARDS_TO + name for name in names):
        files = map(resolver.facts, resolver.sources.files_with(posting))
        keys.update(key for file in files for key in file.postings.get(posting, ()))
    for posting in sorted(f"{USES}{domain}:{key}" for domain, key in keys):
        for file in map(resolver.facts, resolver.sources.files_with(posting)):
            yield from ((file, name) for name in file.postings.get(posting, ()))
