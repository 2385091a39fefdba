"""What a framework does at run time that the source does not show, as the resolver asks about it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, ParamSpec, TypeVar

from lodemap.resolve.values import UNKNOWN, Found, Value
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition, FileFacts

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class FrameworkRules:
    """Each hook gives None, or nothing, where the framework has no say."""

    stubs: ClassVar[Mapping[str, str]] = {}  # for each of its modules that a stub declares, the path of that stub

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        """A member that it adds to one of the project's classes or functions."""
        return None

    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        """The same for any receiver, also an unknown one. `at` is -1 where the receiver is implicit."""
        return None

    def unbound_name(self, name: str, file: FileFacts, space: int) -> Found | None:
        """What a name means that no scope binds, because the framework's build imports it."""
        return None

    def member_value(self, field: Definition, receiver: Value, value: Value) -> Value | None:
        """What reading a field gives, where that is not the `value` that it holds."""
        return None

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        """What a call of a declared function gives, where its declaration can't say."""
        return None

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        """What a call gives whose function is declared nowhere, if that may be the project's."""
        return None

    def untyped_parameter(self, function: Definition, position: int) -> Value | None:
        """What it passes to a parameter that has no type."""
        return None

    def bases_lack(self, bases: Sequence[Value], member: Definition) -> bool | None:
        """Whether these ancestors from outside the project, if they are its own, are known to lack a member."""
        return None

    def other_names(self, definition: Definition) -> Sequence[str]:
        """The names, besides its own, by which the hooks above let sites reach a definition."""
        return ()

    def evaluate(self, expr: Expr, file: FileFacts) -> Value:
        """The value of a FRAMEWORK expression, which its own `read` or a template put into the facts."""
        return UNKNOWN


HOOKS: Final = tuple(name for name in vars(FrameworkRules) if not name.startswith("_") and name != "evaluate")


class UsedFrameworks:
    """Asks all the frameworks that a project uses with one family of languages. The first answer counts."""

    def __init__(self, frameworks: Mapping[str, FrameworkRules]) -> None:
        self.by_id = frameworks
        used = list(frameworks.values())
        self.stubs = {module: path for each in used for module, path in each.stubs.items()}
        self.missing_member = _first_answer([each.missing_member for each in used])
        self.adapted_member = _first_answer([each.adapted_member for each in used])
        self.unbound_name = _first_answer([each.unbound_name for each in used])
        self.member_value = _first_answer([each.member_value for each in used])
        self.call_result = _first_answer([each.call_result for each in used])
        self.library_result = _first_answer([each.library_result for each in used])
        self.untyped_parameter = _first_answer([each.untyped_parameter for each in used])
        self.bases_lack = _first_answer([each.bases_lack for each in used])

    def other_names(self, definition: Definition) -> list[str]:
        return [name for framework in self.by_id.values() for name in framework.other_names(definition)]


def _first_answer(hooks: list[Callable[Arguments, Answer | None]]) -> Callable[Arguments, Answer | None]:
    """Hooks are asked at most sites, so those that a framework does not override are left out."""
    own = [hook for hook in hooks if not hook.__qualname__.startswith(f"{FrameworkRules.__name__}.")]

    def ask(*arguments: Arguments.args, **named: Arguments.kwargs) -> Answer | None:
        for hook in own:
            if (answer := hook(*arguments, **named)) is not None:
                return answer
        return None

    return own[0] if len(own) == 1 else ask
