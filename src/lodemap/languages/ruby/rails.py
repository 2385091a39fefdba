"""What Rails and FactoryBot make of names. `stubs/rails.rb.stub` declares Active Record's queries."""

import re
from typing import Final

from lodemap.syntax.expressions import CLASS_OF, CONTAINER, SPECIAL, TYPE_MEMBER, TYPE_NAME, UNION, Expr

MODEL: Final = "model"  # a SPECIAL expression: an instance of the class that it names, if the project has one

ASSOCIATIONS: Final = frozenset({"belongs_to", "has_one", "has_many", "has_and_belongs_to_many"})
FACTORIES: Final = frozenset({"create", "build", "build_stubbed"})
CALLBACK: Final = re.compile(r"(?:prepend_|append_)?(?:before|after|around)_\w+|validate(?:s\w*)?|rescue_from")
CONDITIONS: Final = ("if", "unless", "with")  # the options of a callback that name a method
ENQUEUERS: Final = ("perform_later", "perform_now", "perform_async", "perform_in", "perform_at")

_WORD_START = re.compile(r"(?:^|_)(.)")
_PLURAL = re.compile(r"(?P<y>(?<=[^aeiou])ies)$|(?<=ch|sh|ss|us)es$|(?<=x)es$|(?<!s)s$")


def model(name: str, at: int, scope: int) -> Expr:
    """An instance of the class that `line_item` or `Shop::LineItem` stands for."""
    first, *rest = _WORD_START.sub(lambda found: found[1].upper(), name.lstrip(":")).split("::")
    named: Expr = (TYPE_NAME, first, at, scope)
    for part in rest:
        named = (TYPE_MEMBER, part, at, named)
    return (SPECIAL, MODEL, (named,))


def relation(record: Expr) -> Expr:
    """A query's result is a list of records that also has the scopes and class methods of their model."""
    return (UNION, ((CONTAINER, "Array", (record,)), (CLASS_OF, record)))


def singular(name: str) -> str:
    return _PLURAL.sub(lambda found: "y" if found["y"] else "", name)


def action_of(class_name: str, called: str) -> str | None:
    """The instance method that a call on the class of a job or a mailer ends up in."""
    return "perform" if called in ENQUEUERS else called if class_name.endswith("Mailer") else None
