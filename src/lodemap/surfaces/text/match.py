"""Text for `match`, whose hits read like those of `grep`."""

from lodemap.surfaces.text.grep import grep

match = grep
