"""How Rails' controllers, mailers, components and views render ERB, and Sinatra's `erb`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import called, literal, position, positional
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.resources import plural, singular
from lodemap.languages.templates.forms import (
    RAILS_TEMPLATE,
    RELATIVE_TEMPLATE,
    SUBJECT,
    TEMPLATE_FUNCTION,
    passed_variable,
    stem_of,
    use_by_stem,
)
from lodemap.languages.templates.rails_forms import RUN_IN
from lodemap.syntax.casing import snake_case
from lodemap.syntax.expressions import DEFINED, INSTANCE, NAMED, PROTOCOL, UNKNOWN, VALUE_NAMES, Expr, name_in
from lodemap.syntax.facts import CLASS_KINDS, PRIVATE, STATIC, Definition
from lodemap.syntax.fields import ARGUMENTS, AT, CALLEE, IDENTIFIER, LABEL, LABELLED_VALUE, OP
from lodemap.syntax.joins import provide_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "Action View",
    names=("render", "render_to_string", "erb", "helper_method"),
    words=("Controller <", "Mailer <", "Component <"),
)


class ActionView(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for definition in file.facts.definitions:
            _render_implicitly(file, definition)
        for call in file.calls("render", "render_to_string", "erb"):
            _render(file, call)
        for call in file.calls("layout"):
            if (name := literal(next(iter(positional(call)), None))) and (at := file.place_of(name, position(call))):
                use_by_stem(file.facts, RAILS_TEMPLATE, f"layouts/{name}", name, at, _subject_at(file, at))
        for name in filter(None, (literal(each) for call in file.calls("helper_method") for each in call[ARGUMENTS])):
            for method in file.facts.named(name):
                provide_key(method, TEMPLATE_FUNCTION, f":{name}")


def _render_implicitly(file: FileReader, definition: Definition) -> None:
    """Nothing is written for these, so their sites stand at `def` or `class`."""
    facts, name, at = file.facts, definition.name, definition.start
    owner = definition if definition.kind == "class" else definition.outer
    if owner is None or not owner.bases:
        return
    instance = (INSTANCE, (DEFINED, owner.index))
    subject = (NAMED, SUBJECT, instance)
    is_action = definition.kind == "method" and not definition.flags & (PRIVATE | STATIC)
    if definition is owner and name.endswith("Component"):
        template = f"{snake_case(name)}.html.erb"
        use_by_stem(facts, RELATIVE_TEMPLATE, template, template, at, subject, (NAMED, RUN_IN, instance))
    elif definition is owner and name.endswith("Controller"):
        layout = f"layouts/{snake_case(name.removesuffix('Controller'))}"
        use_by_stem(facts, RAILS_TEMPLATE, layout, layout, at, subject)
    elif is_action and owner.name.endswith(("Controller", "Mailer")):
        use_by_stem(facts, RAILS_TEMPLATE, name, f"{name}.erb", at, subject)


def _render(file: FileReader, call: Expr) -> None:
    options = {given[LABEL]: given[LABELLED_VALUE] for given in call[ARGUMENTS] if given[OP] == NAMED}
    first, at = next(iter(positional(call)), None), position(call)
    owner = _class_at(file, at)
    in_view = called(call) != "erb" and (file.facts.language == "erb" or bool(owner and owner.name.endswith("Helper")))
    passed = [_subject_at(file, at), *_locals(file, call)]
    if called(call) == "erb":  # Sinatra runs a template in the application itself
        passed.append((NAMED, RUN_IN, passed[0][LABELLED_VALUE]))
    if partial := options.get("partial", first if in_view else None):
        passed += [given for given in call[ARGUMENTS] if first and given[OP] == NAMED and given[LABEL]]
        _render_partial(file, partial, at, options, passed)
    elif in_view and "layout" in options and "template" not in options:
        _render_partial(file, options["layout"], at, options, passed)
    elif (name := literal(first or options.get("template") or options.get("action"))) and (
        place := file.place_of(name, at)
    ):
        use_by_stem(file.facts, RAILS_TEMPLATE, name, name, place, *passed)


def _render_partial(file: FileReader, given: Expr, after: int, options: dict[str, Expr], passed: list[Expr]) -> None:
    """`render @orders` goes by the class of each order, which the variable's name is taken to tell."""
    item = (PROTOCOL, "each", options["collection"]) if "collection" in options else options.get("object", UNKNOWN)
    named = given if given[OP] in VALUE_NAMES else name_in(given[CALLEE]) if called(given) else None
    if (name := literal(given)) and (at := file.place_of(name, after)):
        folder, stem = name[: name.rfind("/") + 1], stem_of(name)
    elif named:
        name, at = named[IDENTIFIER], named[AT]
        stem = singular(name.lstrip("@"))
        folder, item = f"{plural(stem)}/", given if stem == name.lstrip("@") else (PROTOCOL, "each", given)
    else:
        return
    own = [] if item is UNKNOWN else [(NAMED, literal(options.get("as")) or stem, item)]
    use_by_stem(file.facts, RAILS_TEMPLATE, f"{folder}_{stem}", name, at, *passed, *own)


def _locals(file: FileReader, call: Expr) -> Iterator[Expr]:
    for pair in file.argument_nodes(call):
        if pair.type == "pair" and file.text(pair.children[0]).lstrip(":") == "locals":
            yield from (file.value_of(each) for each in pair.children[-1].named_children if each.type == "pair")


def _class_at(file: FileReader, at: int) -> Definition | None:
    return next((scope for scope in file.facts.scope_at(at).outwards() if scope.kind in CLASS_KINDS), None)


def _subject_at(file: FileReader, at: int) -> Expr:
    """Whose instance variables the template sees. A view passes on its own."""
    if file.facts.language == "erb":
        return (NAMED, SUBJECT, passed_variable(SUBJECT))
    owner = _class_at(file, at)
    return (NAMED, SUBJECT, (INSTANCE, (DEFINED, owner.index)) if owner else UNKNOWN)
