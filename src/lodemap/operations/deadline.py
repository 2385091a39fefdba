"""A limit on the time of work that a user's pattern or query can make endless."""

from time import monotonic

from lodemap.errors import UsageError


class Deadline:
    def __init__(self, seconds: float) -> None:
        if not 0 < seconds <= 3600:
            raise UsageError("The timeout must be more than 0 and at most 3600 seconds.")
        self.seconds = seconds
        self._end = monotonic() + seconds

    def passed(self) -> bool:
        return monotonic() >= self._end

    def remaining(self) -> float:
        """The seconds that are left. Raises TimeoutError when there are none, as `regex` does."""
        left = self._end - monotonic()
        if left <= 0:
            raise TimeoutError
        return left
