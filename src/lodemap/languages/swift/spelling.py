"""How Swift writes names, comments and strings."""

from lodemap.languages.spelling import DOUBLE_QUOTED, TRIPLE_QUOTED, Spelling

SPELLINGS = {
    "swift": Spelling(
        strings=(TRIPLE_QUOTED, r'\#"[^\n]*?(?:"\#|$)', DOUBLE_QUOTED),
        reserved="""_ Any Self as associatedtype break case catch class continue default defer deinit do else enum
            extension fallthrough false fileprivate for func guard if import in init inout internal is let nil operator
            precedencegroup private protocol public repeat rethrows return self static struct subscript super switch
            throw throws true try typealias var where while""",
        fixed_names="init|deinit|subscript|main|callAsFunction|wrappedValue|projectedValue|CodingKeys",
        conventional_names=r"body|description|hash|encode|id|rawValue|next|makeIterator|build[A-Z]\w*|test\w*",
    )
}
