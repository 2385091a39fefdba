"""How Dart writes names, comments and strings."""

import re

from lodemap.languages.spelling import DOUBLE_QUOTED, SINGLE_QUOTED, TRIPLE_QUOTED, Occurrence, Replacement, Spelling

_IN_PATTERNS = ("variable_pattern", "constant_pattern", "null_check_pattern", "null_assert_pattern", "cast_pattern")


def _shorthand(name: Occurrence, key: str, variable: str) -> Replacement | None:
    """In the pattern `Cart(:final total)`, one word names a getter and a variable."""
    node = name.node()
    while node.parent is not None and node.parent.type in _IN_PATTERNS:
        node = node.parent
    colon = node.prev_sibling
    if colon is None or colon.type != ":" or colon.prev_sibling is None or colon.prev_sibling.type not in ("(", ","):
        return None
    modifiers = name.source[node.start_byte : name.start].decode()
    return name.replaced_by(f"{key}: {modifiers}{variable}", before=name.start - colon.start_byte)


def _objection(old: str, new: str) -> str:
    if new.startswith("_") and not old.startswith("_"):
        return "with a leading underscore, other libraries could no longer see it"
    return ""


SPELLINGS = {
    "dart": Spelling(
        strings=(
            TRIPLE_QUOTED,
            r"'''.*?(?:'''|\Z)",
            r"""\br(?:'(?!'')[^'\n]*+'?|"(?!"")[^"\n]*+"?)""",
            DOUBLE_QUOTED,
            SINGLE_QUOTED,
        ),
        reserved="""assert break case catch class const continue default do else enum extends false final finally for if
            in is new null rethrow return super switch this throw true try var void while with""",
        is_name=lambda name: re.fullmatch(r"[A-Za-z_$][A-Za-z0-9_$]*", name) is not None,
        has_named_constructors=True,
        imports_name_only_modules=True,
        shorthand=_shorthand,
        objection=_objection,
        fixed_names="main|call|noSuchMethod",
        conventional_names="toJson|fromJson",
    )
}
