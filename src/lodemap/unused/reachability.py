"""Who uses what, among the things that may be unused, and which of them the rest of the project reaches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

# A path, and the index of a definition in that file or one of the two numbers below.
Key = tuple[str, int]
FILE: Final = 0  # the file itself, with the code at its top
EXPORTS: Final = -1  # all that the file offers at once, as when its module is passed on as a value
Place = tuple[str, int]  # a path and a line
OUTSIDE: Final[Key] = ("", FILE)  # a test, a framework, a tool: anything that is taken to run


class Suspects:
    """The things that may be unused. Any key that is not one of them is in use."""

    def __init__(self) -> None:
        self.users: dict[Key, set[Key]] = {}
        self.owners: dict[Key, Key] = {}  # a member is of no use without its class
        self.doubts: dict[Key, dict[Key, str]] = {}  # what may use it after all, and why one might think so
        self.names: dict[Key, str] = {}  # of the definitions
        self.leftovers: dict[Key, list[Place]] = {}  # the imports, exports and labels that go with a definition

    def add_user(self, key: Key, user: Key) -> None:
        if key in self.users and key != user:
            self.users[key].add(user)

    def add_doubt(self, key: Key, why: str, user: Key = OUTSIDE) -> None:
        if key in self.users and key != user:
            self.doubts.setdefault(key, {}).setdefault(user, why)

    def unreached(self, *, despite_doubts: bool = False) -> set[Key]:
        """Those that no chain of uses leads to. With `despite_doubts`, not even a chain with doubtful steps."""
        left = set(self.users)
        used_by: dict[Key, list[Key]] = defaultdict(list)
        reached: list[Key] = []
        for key, users in self.users.items():
            for user in (*users, *self.doubts.get(key, ())) if despite_doubts else users:
                (used_by[user] if user in left else reached).append(key)
        while reached:
            key = reached.pop()
            if (owner := self.owners.get(key)) in left:
                used_by[owner].append(key)  # it is looked at again if its owner is reached
            elif key in left:
                left.remove(key)
                reached += used_by.pop(key, ())
        return left

    def files_naming(self, key: Key) -> set[str]:
        """The file of a definition, and those that import it."""
        return {key[0], *[path for path, _ in self.leftovers.get(key, ())]}

    def keep_only(self, keys: Iterable[Key]) -> None:
        self.users = {key: self.users[key] for key in keys}
        self.owners = {key: self.owners[key] for key in self.users.keys() & self.owners}
        self.doubts = {key: self.doubts[key] for key in self.users.keys() & self.doubts}
        self.names = {key: self.names[key] for key in self.users.keys() & self.names}
