"""The store keys under which a file is listed, so that a question loads only the files that matter."""

from typing import Final

from lodemap.syntax.expressions import MEMBER, NAMING, VALUE_NAMES, Expr, called_names, name_in
from lodemap.syntax.facts import (
    ALIAS,
    CLASS_KINDS,
    DEFINITION,
    EXTENSION,
    FILE_LOCAL,
    HIDDEN,
    STATIC,
    VARIABLE_KINDS,
    Definition,
    FileFacts,
)
from lodemap.syntax.fields import BINDING_KIND, IDENTIFIER, OP, PAYLOAD, RECEIVER, WRITTEN_MODULE

# A bare name is a key too: the file uses that name at some site.
DEFINES: Final = "="  # + name
PUBLISHES: Final = "@"  # + namespace + "." + name
OPENS: Final = "#"  # + namespace, or one around it
NESTS: Final = "@@"  # + name that is published or opened inside any named namespace
ATTACHES: Final = "+"  # + name of the type that gains members; alone, in any file that has such a key
EXTENDS: Final = "~"  # + name of an extension member
INHERITS: Final = "^"  # + name of a base
IMPORTS: Final = "/"  # + last word of an imported module, in a file with explicit exports
RENAMES: Final = ">"  # + name that an alias gives another name
SETS: Final = "<"  # + name of a member that is assigned through a name, as in `app.engine = x`
MARKED_GENERATED: Final = "!generated"  # a comment at the top of the file says that a tool wrote it

DEFAULT_EXPORT: Final = "default"


def keys_of(facts: FileFacts) -> set[str]:
    keys = {site[IDENTIFIER] for site in facts.imports}
    if facts.exports:  # nearly every file imports some default export, so its importers are found by the module instead
        keys.discard(DEFAULT_EXPORT)
        keys.update([IMPORTS + last_word(module) for module in {site[WRITTEN_MODULE] for site in facts.imports}])
    keys.update([site[IDENTIFIER] for sites in (facts.uses, facts.writes) for site in sites])
    keys.update([SETS + w[IDENTIFIER] for w in facts.writes if w[OP] == MEMBER and w[RECEIVER][OP] in VALUE_NAMES])
    keys.update(called_names(facts.calls))
    definitions = facts.definitions
    for definition in definitions:
        if not definition.flags & HIDDEN:
            keys.add(DEFINES + definition.name)
        for base in definition.bases:
            if named := name_in(base):
                keys.add(INHERITS + named[IDENTIFIER])
        if definition.receiver is not None:
            if definition.flags & EXTENSION:
                members = definition.names if definition.kind in CLASS_KINDS else None
                keys.update(EXTENDS + name for name in members or (definition.name,))
            elif named := name_in(definition.receiver):
                keys.update((ATTACHES, ATTACHES + named[IDENTIFIER]))
        if definition.shared is not None:
            namespace = definition.shared
            for name, bindings in (definition.names or {}).items():
                if any(
                    b[BINDING_KIND] == DEFINITION and not definitions[b[PAYLOAD]].flags & FILE_LOCAL for b in bindings
                ):
                    keys.add(f"{PUBLISHES}{namespace}.{name}")
                    if namespace:
                        keys.add(NESTS + name)
            while namespace:
                keys.add(OPENS + namespace)
                namespace, _, name = namespace.rpartition(".")
                keys.add(NESTS + name)
    keys.update(RENAMES + original[IDENTIFIER] for _, original in renamings(facts))
    keys.update(facts.postings)
    keys.discard("")
    return keys


def last_word(module: str) -> str:
    """`card` for `../ui/card.test.js`: what a module's path and most ways to import it have in common."""
    return module.rstrip("/").rpartition("/")[2].partition(".")[0].partition("?")[0]


def aliases(facts: FileFacts) -> list[tuple[str, Expr]]:
    """Each name that an alias or a constant gives to something, with the expression that names that thing."""
    found = []
    for definition in facts.definitions:
        if held := held_by(definition):
            found.append((definition.name, held))
        for name, bindings in (definition.names or {}).items():
            for binding in bindings:
                if binding[BINDING_KIND] == ALIAS:
                    found.append((name, binding[PAYLOAD]))
    return found


def renamings(facts: FileFacts) -> list[tuple[str, Expr]]:
    return [(name, named) for name, named in aliases(facts) if name != named[IDENTIFIER]]


def held_by(definition: Definition) -> Expr | None:
    """The name that a variable or a type alias merely repeats, as in `shout = text.upper_case`."""
    if definition.kind == "type":
        return definition.type and name_in(definition.type)
    value = definition.value
    if value is None or value[OP] not in NAMING or definition.kind not in VARIABLE_KINDS or definition.type is not None:
        return None
    return value if definition.kind != "field" or definition.flags & STATIC else None
