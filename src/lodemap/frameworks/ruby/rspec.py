"""RSpec: the class under test, and the values that `let` and `subject` name for the examples of a group."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal, position
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.resolve.values import Found, Instance, Value, alternatives
from lodemap.syntax.expressions import DEFINED, INSTANCE, TYPE_MEMBER, TYPE_NAME, UNKNOWN, Expr
from lodemap.syntax.facts import DEFINITION, EVERYWHERE, HIDDEN, Definition, FileFacts
from lodemap.syntax.fields import DEFINITION_INDEX, OP

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("RSpec", names=("describe", "let", "let!", "subject"))

_HELPERS: Final = "%RSpec"  # a store key, with the names that the file's groups declare


class RSpec(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for call in file.calls("describe"):
            described, group = argument(call, 0), _block_of(file, call)
            if group and described and described[OP] in (TYPE_NAME, TYPE_MEMBER):
                _declare_helper(file, group, "described_class", described)
                _declare_helper(file, group, "subject", (INSTANCE, described))
        for call in file.calls("let", "let!", "subject"):
            group, block = file.facts.scope_at(position(call)), _block_of(file, call)
            if block and group.kind == "function" and not group.name:
                _declare_helper(file, group, literal(argument(call, 0)) or called(call), block.value or UNKNOWN)

    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        """A group may stand in a module, where a bare name is looked for among the module's members."""
        if at < 0 or name not in file.postings.get(_HELPERS, ()) or not _is_around(receiver, file, at):
            return None
        groups = (scope for scope in file.scope_at(at).outwards() if not scope.name and scope.names)
        bound = (binding for group in groups for binding in (group.names or {}).get(name, ()))
        helpers = (file.definitions[index] for kind, _, _, index in bound if kind == DEFINITION)
        return next((Found((helper,), "scope") for helper in helpers), None)


def _is_around(receiver: Value, file: FileFacts, at: int) -> bool:
    """Whether the receiver is the module in which a position lies."""
    names = {scope.name for scope in file.scope_at(at).outwards()}
    return any(isinstance(each, Instance) and each.definition.name in names for each in alternatives(receiver))


def _block_of(file: FileReader, call: Expr) -> Definition | None:
    block = argument(call, "")
    return file.facts.definitions[block[DEFINITION_INDEX]] if block and block[OP] == DEFINED else None


def _declare_helper(file: FileReader, group: Definition, name: str, value: Expr) -> None:
    """RSpec makes a method of each. It is no symbol of the project's, so it is hidden."""
    helper = file.declare(name, "function", group.start, group.start, group)
    helper.flags, helper.value = HIDDEN, value
    file.facts.postings.setdefault(_HELPERS, []).append(name)
    group.names = group.names or {}
    group.names[name] = [(DEFINITION, 0, EVERYWHERE, helper.index)]
