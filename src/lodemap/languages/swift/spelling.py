"""How Swift writes names, comments and strings."""

from lodemap.languages.spelling import DOUBLE_QUOTED, TRIPLE_QUOTED, Occurrence, Replacement, Spelling


def _shorthand(name: Occurrence, key: str, variable: str) -> Replacement | None:
    """`if let old` becomes `if let old = new`, so that the local keeps its name."""
    node = name.node()
    before, after = node.prev_sibling, node.next_sibling
    is_condition = node.parent is not None and node.parent.type.endswith("_statement")
    if not is_condition or before is None or before.type != "value_binding_pattern" or (after and after.type == "="):
        return None
    old = name.source[name.start : name.end].decode()
    return name.replaced_by(f"{old} = {variable if key == old else key}")


SPELLINGS = {
    "swift": Spelling(
        strings=(TRIPLE_QUOTED, r'\#"[^\n]*?(?:"\#|$)', DOUBLE_QUOTED),
        reserved="""_ Any Self as associatedtype break case catch class continue default defer deinit do else enum
            extension fallthrough false fileprivate for func guard if import in init inout internal is let nil operator
            precedencegroup private protocol public repeat rethrows return self static struct subscript super switch
            throw throws true try typealias var where while""",
        shorthand=_shorthand,
        fixed_names="init|deinit|subscript|main|callAsFunction|wrappedValue|projectedValue|CodingKeys",
        conventional_names=r"body|description|hash|encode|id|rawValue|next|makeIterator|build[A-Z]\w*|test\w*",
    )
}
