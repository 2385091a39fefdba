"""The optional signal of meaning. Only the modules here import numpy, and only when vectors are turned on."""

from lodemap.errors import LodemapError


class ProviderError(LodemapError):
    """No vectors can be had now. Search by words still works."""
