"""The walk over a Kotlin file: its tables and its state. The handlers are in `handler_modules`."""

from lodemap.languages.jvm import kotlin_code, kotlin_declarations, kotlin_types
from lodemap.languages.jvm.kotlin_repair import repair, repair_errors
from lodemap.languages.jvm.lowering import JvmLowering
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition


class Kotlin(JvmLowering):
    handler_modules = (kotlin_code, kotlin_declarations, kotlin_types)
    type_identifiers = ""
    identifiers = ""
    ignored = "label shebang modifiers"
    blocks = "block"
    wrappers = "parenthesized_expression function_body labeled_expression annotated_expression"
    literals = {"character_literal": "Character"}
    handlers = {
        "collection_literal": "array_literal",
        "string_literal multiline_string_literal": "lower_string",
        "throw_expression": "lower_jump",
        "class_declaration object_declaration companion_object": "lower_class",
    }

    annotation_spans: list[tuple[int, int]]  # the annotations that are not lowered yet
    blanked_arguments: dict[int, int]
    delegates: list[tuple[int, int]]
    tested: dict[int, Expr]  # the type in each `is`, by the position of the test's end
    casts: dict[str, list[tuple[int, int, Expr]]]  # smart casts: where an expression, as written, has another type
    labels: list[tuple[str, Definition]]  # the enclosing lambdas and functions, by what `this@` calls them
    initialiser: Definition | None  # the scope, with the primary constructor's parameters, of the class being lowered

    def lower_file(self) -> None:
        self.initialiser = None
        self.tested, self.casts, self.labels = {}, {}, []
        mended, self.annotation_spans, self.blanked_arguments, self.delegates = repair(self.source)
        self.lower_root(self.parse_repaired(repair_errors, mended))
        for start, end in self.annotation_spans[:]:  # those of parameters, expressions and types
            kotlin_types.annotation(self, start, end)
