"""Names under which the lowerings file things for the rules. No source can spell them, so nothing collides."""

from typing import Final

CONSTRUCTORS: Final = "<init>"
CONVERSIONS: Final = "<implicit>"  # what Scala marks as implicit or given
PACKAGE_OBJECT: Final = "<package>"
SELF_TYPES: Final = "<self>"  # what a Scala trait must be mixed with
