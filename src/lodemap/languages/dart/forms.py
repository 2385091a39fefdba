"""The names and the SPECIAL expressions that Dart's lowering and rules agree on."""

from typing import Final

# The name under which a class binds its unnamed constructor. No site can spell it.
UNNAMED_CONSTRUCTOR: Final = "(new)"

# A file's directives are the `wildcards` of a hidden definition with this index, so that no import is passed on.
DIRECTIVES: Final = 1
# Their forms. The operands of each are its URIs, its prefix, the names after `show` or None, and those after `hide`.
IMPORTS: Final = "import"
EXPORTS: Final = "export"
HAS_PART: Final = "part"
IS_PART_OF: Final = "part of"  # it has no URI if it gives its library's name
HAS_PART_KEY: Final = "dart-part:"  # + a file's name: the store key of a library that has such a part

# The forms of values, each with its operands.
COMMON: Final = "common"  # values: their nearest common type
SPREADS: Final = "spreads"  # the values in `{...a, ...b}`: a map if they are maps, and else a set
RECORD: Final = "record"  # the fields' labels, then their values
MATCHED: Final = "matched"  # a type and a value: that type, with the type arguments that the value implies
PROMOTED: Final = "promoted"  # a type and a value: the value once a test has shown that it has the type
CONTEXT: Final = "context"  # a definition: what the code around it expects
RESULT: Final = "result"  # a function: what its `return` is expected to give
INHERITED: Final = "inherited"  # a member and a value: the type of what the member overrides, or else the value
TYPE_ARGUMENT: Final = "type argument"  # a value and a position
FILLED_BY: Final = "filled by"  # a call and a label: the object whose field the argument of that label sets
