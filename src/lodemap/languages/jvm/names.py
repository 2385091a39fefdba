"""Names under which the lowerings file things for the rules. No source can spell them, so nothing collides."""

from typing import Final

CONSTRUCTORS: Final = "<init>"
CONVERSIONS: Final = "<implicit>"  # Scala's implicit classes and one-parameter implicit methods
PACKAGE_OBJECT: Final = "<package>"
