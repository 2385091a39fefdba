"""The words under which the store files a file's facts, so that a question loads only the files that matter."""

from typing import Final

from lodemap.syntax.expressions import GENERIC, name_in
from lodemap.syntax.facts import ALIAS, DEFINITION, EXTENSION, FILE_LOCAL, HIDDEN, FileFacts

# A bare name is a key too: the file uses that name at some site.
DEFINES: Final = "="  # + name
PUBLISHES: Final = "@"  # + namespace + "." + name
OPENS: Final = "#"  # + namespace, or one around it
ATTACHES: Final = "+"  # + name of the type that gains members
EXTENDS: Final = "~"  # + name of an extension member
INHERITS: Final = "^"  # + name of a base
RENAMES: Final = ">"  # + name that an alias gives another name


def keys_of(facts: FileFacts) -> set[str]:
    keys = {site[1] for sites in (facts.uses, facts.writes, facts.imports) for site in sites}
    for call in facts.calls:
        callee = call[1]
        while callee[0] == GENERIC:
            callee = callee[1]
        keys.add(callee[1])
    definitions = facts.definitions
    for definition in definitions:
        if not definition.flags & HIDDEN:
            keys.add(DEFINES + definition.name)
        for base in definition.bases:
            if named := name_in(base):
                keys.add(INHERITS + named[1])
        if definition.receiver is not None:
            if definition.flags & EXTENSION:
                keys.update(EXTENDS + name for name in (definition.name, *(definition.names or ())))
            elif named := name_in(definition.receiver):
                keys.add(ATTACHES + named[1])
        if definition.shared is not None:
            namespace = definition.shared
            for name, bindings in (definition.names or {}).items():
                if any(b[0] == DEFINITION and not definitions[b[3]].flags & FILE_LOCAL for b in bindings):
                    keys.add(f"{PUBLISHES}{namespace}.{name}")
            while namespace:
                keys.add(OPENS + namespace)
                namespace = namespace.rpartition(".")[0]
    for name, original in renamings(facts):
        keys.add(RENAMES + original)
        keys.add(name)
    keys.discard("")
    return keys


def renamings(facts: FileFacts) -> list[tuple[str, str]]:
    """Each (new name, original name) that the file's aliases introduce."""
    return [
        (name, binding[3][1])
        for definition in facts.definitions
        if definition.names
        for name, bindings in definition.names.items()
        for binding in bindings
        if binding[0] == ALIAS and binding[3][1] != name
    ]
