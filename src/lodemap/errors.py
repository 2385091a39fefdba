"""The failures that users are meant to see. A message names the cause and what to do next."""


class LodemapError(Exception):
    """The question can't be answered."""


class UsageError(LodemapError):
    """The question is malformed."""
