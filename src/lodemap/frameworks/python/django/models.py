"""What Django makes at run time: a model's managers and relations, and the results of querysets.

Managers and querysets carry their model as first type argument; a manager may carry its queryset as second.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal, written
from lodemap.resolve.joining import noted_providers
from lodemap.resolve.memo import remembered
from lodemap.resolve.types import instance_of
from lodemap.resolve.values import EXTERNAL, UNKNOWN, VALUES, Class, External, Found, Instance, Tuple, Value
from lodemap.syntax.expressions import CALL, LITERAL, Expr
from lodemap.syntax.facts import STATIC, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, CONSTANT, OP
from lodemap.syntax.joins import provide_key
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader
    from lodemap.resolve.resolver import Resolver

STUB: Final = "<python>/django.py"

KEY_SUFFIX: Final = "_id"  # after the name of a foreign key, for its column

_RELATION: Final = "django relation"
_ROLES: Final = frozenset({"Model", "BaseManager", "QuerySet", "ForeignKey", "ManyToManyField", "Field"})
_RELATIONS: Final = ("ForeignKey", "OneToOneField", "ManyToManyField")
_MANAGERS: Final = frozenset({"objects", "_default_manager", "_base_manager"})
_ONE_ROW: Final = frozenset("get create first last earliest latest __getitem__".split())
_ROW_AND_FLAG: Final = frozenset({"get_or_create", "update_or_create"})
_ROWS: Final = {"bulk_create": "list", "__iter__": "Iterator", "iterator": "Iterator", "__aiter__": "AsyncIterator"}
_NO_ROWS: Final = frozenset({"values", "values_list", "dates", "datetimes"})
_SAME_ROWS: Final = frozenset(
    "all none filter exclude annotate alias order_by reverse distinct union intersection difference extra defer only "
    "using select_related prefetch_related select_for_update complex_filter __or__ __and__ __xor__".split()
)
_OF_ANY_MODEL: Final = re.compile(  # what `Model` declares, and what it adds for fields
    r"_.*|pk|id|objects|a?(save|delete|refresh_from_db)|save_base|from_db|check|(full_)?clean|clean_fields|"
    r"validate_(unique|constraints)|serializable_value|prepare_database_save|(date|unique)_error_message|"
    r"get_(deferred_fields|constraints|\w+_display|(next|previous)_\w+)|[gs]et_\w+_order|\w+_(id|set|ptr)"
)


def may_be_on_any_model(name: str) -> bool:
    return bool(_OF_ANY_MODEL.fullmatch(name))


def note_relations(file: FileReader) -> None:
    """Files each relation field under the name that it writes for its model, for `Models` to find it from there."""
    if not any(file.calls(*_RELATIONS)):
        return
    for field in file.facts.definitions:
        call = field.value
        if call and field.kind == "field" and field.flags & STATIC and called(call) in _RELATIONS:
            to = argument(call, "to", 0)
            name = (literal(to) or written(to)).rpartition(".")[2] if to else ""
            provide_key(field, _RELATION, field.outer.name if name == "self" and field.outer else name)


class Models:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo

    def role(self, value: Value) -> str:
        """Which of Django's classes a value is an instance of, if any."""
        return self._role_of_class(value.definition) if isinstance(value, Instance) else ""

    @remembered
    def _role_of_class(self, definition: Definition) -> str:
        ancestors = self.resolver.classes.ancestors(definition)
        own = (a.definition for a in ancestors if isinstance(a, Instance) and a.definition.name in _ROLES)
        return next((d.name for d in own if _is_djangos(d)), "")

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        instance = receiver.instance if isinstance(receiver, Class) else receiver
        role = self.role(instance)
        if role == "Model" and isinstance(instance, Instance):
            if name in _MANAGERS:
                return _made(self.instance("Manager", Instance(instance.definition)))
            if name.endswith(KEY_SUFFIX) and (key := self._field(instance, name.removesuffix(KEY_SUFFIX))):
                return Found((key,), "type", value=EXTERNAL) if is_foreign_key(key) else None
            return _made(self.instance("Options") if name == "_meta" else self._reverse(instance.definition, name))
        if isinstance(receiver, Instance) and (role == "BaseManager" or _is_related_manager(receiver)):
            if role != "BaseManager":
                return self.resolver.members.lookup(self.instance("Manager", *receiver.arguments), name, space)
            return self.resolver.members.lookup(self._queryset(receiver), name, space)
        return None

    def member_value(self, field: Definition, receiver: Value, value: Value) -> Value | None:
        role = self.role(value) if field.flags & STATIC else ""
        if not role or not isinstance(value, Instance):
            return None
        model = receiver.instance if isinstance(receiver, Class) else receiver
        if self.role(model) != "Model" or not isinstance(model, Instance):
            return None
        if role == "BaseManager":
            return Instance(value.definition, (Instance(model.definition), *value.arguments[1:]))
        if role == "Model" or role == "QuerySet":
            return None
        if role == "Field" or isinstance(receiver, Class):
            return UNKNOWN  # a descriptor, or the column's value
        related = self._related(field)
        return related if role == "ForeignKey" else self.instance("ManyRelatedManager", related)

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        if receiver is None or not _is_djangos(function):
            return None
        name = function.name
        if isinstance(receiver, Class):
            if name == "as_manager":
                return self.instance("Manager", UNKNOWN, receiver.instance)
            if name == "from_queryset" and call[ARGUMENTS] and isinstance(receiver.instance, Instance):
                queryset = instance_of(self.resolver.evaluate(call[ARGUMENTS][0], file))
                return Class(Instance(receiver.instance.definition, (UNKNOWN, queryset)))
        role = self.role(receiver)
        if not isinstance(receiver, Instance) or not (
            role in ("QuerySet", "BaseManager") or _is_related_manager(receiver)
        ):
            return None
        queryset = receiver if role == "QuerySet" else self._queryset(receiver)
        if name in _SAME_ROWS or name == "get_queryset":
            return queryset
        if name in _NO_ROWS and isinstance(queryset, Instance):
            return Instance(queryset.definition)
        row = receiver.arguments[0] if receiver.arguments else UNKNOWN
        if name in _ROWS:
            return self.resolver.types.builtin("python", _ROWS[name], (row,))
        awaited = name.startswith("a") and name[1:] in _ONE_ROW | _ROW_AND_FLAG
        name = name[1:] if awaited else name
        result = row if name in _ONE_ROW else Tuple("python", (row, UNKNOWN)) if name in _ROW_AND_FLAG else None
        return self.resolver.types.builtin("python", "Awaitable", (result,)) if awaited and result else result

    def row_of(self, value: Value, of_library: Value) -> Value:
        """A row of the model that a model, a row, a manager or a queryset belongs to."""
        instance = value.instance if isinstance(value, Class) else value
        if not isinstance(instance, Instance):
            return of_library if isinstance(instance, External) else UNKNOWN
        role = self.role(instance)
        if role in ("QuerySet", "BaseManager") or _is_related_manager(instance):
            return instance.arguments[0] if instance.arguments else UNKNOWN
        # A model may have its base from a library other than Django.
        return instance if role == "Model" or isinstance(value, Class) else EXTERNAL

    def related_row(self, row: Value, name: str) -> Value:
        """What follows `name__` in a lookup is a field of this."""
        if not isinstance(row, Instance):
            return row
        if field := self._field(row, name):
            return self._related(field) if field.value and called(field.value) in _RELATIONS else EXTERNAL
        reverse = self._reverse(row.definition, name) or self._reverse(row.definition, f"{name}_set")
        return self.row_of(reverse, UNKNOWN) if reverse else UNKNOWN

    def _field(self, model: Instance, name: str) -> Definition | None:
        found = self.resolver.members.lookup(model, name, VALUES)
        return found.definitions[0] if found and found.definitions else None

    def _queryset(self, manager: Instance) -> Value:
        row = manager.arguments[0] if manager.arguments else UNKNOWN
        for each in (manager, *self.resolver.classes.ancestors(manager.definition)):
            if type(each) is Instance and len(each.arguments) > 1:
                if isinstance(declared := each.arguments[1], Instance):
                    return Instance(declared.definition, (row,))
                break
        return self.instance("QuerySet", row)

    def _related(self, field: Definition) -> Value:
        """The model that a relation field points at."""
        call = field.value
        if call is None or call[OP] != CALL or not call[ARGUMENTS]:
            return UNKNOWN
        to = argument(call, "to") or call[ARGUMENTS][0]
        if to[OP] != LITERAL:
            return instance_of(self.resolver.evaluate(to, field.file))
        label, _, name = str(to[CONSTANT]).rpartition(".")
        if name == "self" and field.outer is not None:
            return Instance(field.outer)
        files = (
            [f for f in self.resolver.files_with(DEFINES + name, "python") if f"/{label}/" in f"/{f.path}"]
            if label
            else [field.file]
        )
        return next((Instance(d) for f in files for d in f.named(name) if d.kind == "class"), UNKNOWN)

    def _reverse(self, model: Definition, name: str) -> Value | None:
        """What the relations that point at a model add to it."""
        none: dict[str, Value] = {}
        return self.resolver.memo.get(("reverse", model), none, self._reverse_relations, model, None).get(name)

    def _reverse_relations(self, model: Definition, _: None) -> dict[str, Value]:
        relations: dict[str, Value] = {}
        for field in noted_providers(self.resolver, _RELATION, model.name):
            source, call = field.outer, field.value
            if source is None or call is None or self._related(field) != Instance(model):
                continue
            kind, given = called(call), argument(call, "related_name")
            default = source.name.lower() + ("" if kind == "OneToOneField" else "_set")
            manager = "RelatedManager" if kind == "ForeignKey" else "ManyRelatedManager"
            value = Instance(source) if kind == "OneToOneField" else self.instance(manager, Instance(source))
            relations.setdefault(literal(given) or default, value)
        return relations

    def instance(self, name: str, *arguments: Value) -> Value:
        """One of Django's classes: the real one where Django is the project, else the stub's."""
        definition = self._class(name)
        return UNKNOWN if definition is None else Instance(definition, arguments)

    @remembered
    def _class(self, name: str) -> Definition | None:
        paths = [
            p
            for p in self.resolver.sources.files_with(DEFINES + name)
            if p == STUB or "django/db/models/" in p or "django/conf/" in p
        ]
        classes = [d for p in paths for d in self.resolver.facts(p).named(name) if d.kind == "class"]
        return min(classes, key=lambda d: d.file.is_stub, default=None)


def is_foreign_key(field: Definition) -> bool:
    return field.kind == "field" and field.value is not None and called(field.value) in ("ForeignKey", "OneToOneField")


def _is_djangos(definition: Definition) -> bool:
    return definition.file.path == STUB or "django/db/models/" in definition.file.path


def _is_related_manager(value: Instance) -> bool:
    return value.definition.name in ("RelatedManager", "ManyRelatedManager") and _is_djangos(value.definition)


def _made(value: Value | None) -> Found | None:
    return None if value is None else Found((), "external", value=value)
