"""Entity Framework: the tables that its migrations create, and the entities that are mapped to them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, chain, literal, position, receiver, written
from lodemap.frameworks.domains.entity import ENTITY
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.models import fields_by_class, map_model, mark_of
from lodemap.languages.schemas.tables import BY_MODEL, TABLE, provide_table, table_key
from lodemap.syntax.expressions import ARGUMENT, GENERIC, INSTANCE, LITERAL, MEMBER, Expr
from lodemap.syntax.facts import HIDDEN, STATIC, Definition
from lodemap.syntax.fields import CALLEE, OP, OPERAND, OUTER_CALL, PARAMETER_TYPE, TYPE_ARGUMENTS
from lodemap.syntax.joins import provide_key, use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "Entity Framework's tables", names=("DbSet", "ToTable", "CreateTable", "AddColumn"), words=("[Table(",)
)

_COLUMN: Final = re.compile(rb'(\w+) = table\.Column<[^(]*\((?:name: "([^"]+)")?')
_PROPERTY: Final = re.compile(rb'Property(?:<[^(]*)?\(\s*(?:\(?\w+\)?\s*=>\s*\w+\.|"|nameof\(\w+\.)(\w+)["\s]*\)')


class EntityFramework(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        tables: dict[str, str] = {}  # by entity, as far as this file tells
        for model, fields in list(fields_by_class(file.facts)):
            if table := _stated_by(model, "Table"):
                stored = (field for field in fields.values() if field.kind == "property" and not field.flags & STATIC)
                map_model(model, table, ((field, _stated_by(field, "Column") or field.name) for field in stored))
                provide_key(model, ENTITY, model.name)
                tables[model.name] = table
            for field in fields.values():
                if entity := _type_argument(field.type, "DbSet"):
                    _note_set(file, field, entity)
                    tables.setdefault(_name_of(entity), field.name)
        for call in file.calls("ToTable"):
            table, entity = literal(argument(call, 0, "name")), _entity_configured_by(file, call)
            if table and entity and (at := file.place_of(table, position(call))) is not None:
                provide_key(_lead_to_entity(file, table, entity), ENTITY, _name_of(entity))
                use_key(file.facts, TABLE, table_key(table), table, at, operands=(BY_MODEL,))
                tables[_name_of(entity)] = table
        _map_properties(file, tables)
        for call in file.calls("CreateTable"):
            _declare_table(file, call)
        for call in file.calls("AddColumn"):
            table, name = literal(argument(call, "table", 1)), literal(argument(call, "name", 0))
            if table and name and (at := file.place_of(name, position(call))) is not None:
                provide_table(file.declare(name, "field", at, at + len(name.encode())), table, name)


def _stated_by(definition: Definition, attribute: str) -> str | None:
    mark = mark_of(definition, attribute)
    return literal(argument(mark, 0)) if mark else None


def _type_argument(expr: Expr | None, generic: str) -> Expr | None:
    """The `Order` of `DbSet<Order>`."""
    is_one = expr and expr[OP] == GENERIC and _name_of(expr[OPERAND]) == generic
    return next(iter(expr[TYPE_ARGUMENTS]), None) if expr and is_one else None


def _name_of(type: Expr) -> str:
    return written(type).rpartition(".")[2]


def _note_set(file: FileReader, field: Definition, entity: Expr) -> None:
    """Code reaches a table through its `DbSet`, whose name is the table's unless something states another."""
    _lead_to_entity(file, field.name, entity)
    use_key(file.facts, ENTITY, _name_of(entity), field.name, field.at, operands=((LITERAL, "", field.name),))


def _lead_to_entity(file: FileReader, table: str, entity: Expr) -> Definition:
    """The entity's own file says nothing of its table, so a hidden definition here takes SQL on to the class."""
    mapping = file.declare(table, "registration", 0, 0)
    mapping.flags, mapping.value = HIDDEN, entity
    provide_table(mapping, table)
    return mapping


def _map_properties(file: FileReader, tables: dict[str, str]) -> None:
    """A configured property's column has the property's name, unless `HasColumnName` states another."""
    naming = {position(link): call for call in file.calls("HasColumnName") for link in chain(call)}
    for call in file.calls("Property") if tables else ():
        entity, found = _entity_configured_by(file, call), _PROPERTY.match(file.source, position(call))
        if not (entity and found and (table := tables.get(_name_of(entity)))):
            continue
        name, stating = found[1].decode(errors="replace"), naming.get(position(call))
        column = literal(argument(stating, 0, "name")) if stating else name
        if column is None:
            continue
        mapping = file.declare(column, "registration", 0, 0)
        mapping.flags, mapping.value = HIDDEN, (MEMBER, name, found.start(1), (INSTANCE, entity))
        provide_table(mapping, table, column)
        at = file.place_of(column, position(stating)) if stating else None
        use_key(file.facts, TABLE, table_key(table, column), column, at or found.start(1), operands=(BY_MODEL,))


def _entity_configured_by(file: FileReader, call: Expr) -> Expr | None:
    """From `Entity<T>().ToTable()`, from a lambda given to `Entity<T>`, or from an `EntityTypeBuilder<T>`."""
    scope = file.facts.scope_at(position(call))
    links = list(chain(receiver(call)))
    if scope.context and scope.context[OP] == ARGUMENT:
        links.append(scope.context[OUTER_CALL])
    for link in links:
        if called(link) == "Entity" or called(link).startswith(("Owns", "UsingEntity")):
            return _type_argument(link[CALLEE], "Entity")
    builders = (_type_argument(each[PARAMETER_TYPE], "EntityTypeBuilder") for each in scope.parameters)
    return next(filter(None, builders), None)


def _declare_table(file: FileReader, call: Expr) -> None:
    name, arguments = literal(argument(call, "name", 0)), file.argument_nodes(call)
    if not name or not arguments or (at := file.place_of(name, position(call))) is None:
        return
    table = file.declare(name, "struct", at, arguments[-1].end_byte)
    provide_table(table, name)
    for found in _COLUMN.finditer(file.source, at, table.end):
        part = 2 if found[2] else 1
        column = file.declare(found[part].decode(errors="replace"), "field", *found.span(part), table)
        provide_table(column, name, column.name)
