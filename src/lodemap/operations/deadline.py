"""A limit on the time of work that a user's pattern or query can make endless."""

from time import monotonic

from lodemap.errors import UsageError


class Deadline:
    def __init__(self, seconds: float, started: float | None = None) -> None:
        if not 0 < seconds <= 3600:
            raise UsageError("The timeout must be more than 0 and at most 3600 seconds.")
        self.seconds = seconds
        self.started = monotonic() if started is None else started  # all of a machine's processes share this clock

    def left(self) -> float:
        return max(0.0, self.started + self.seconds - monotonic())

    def passed(self) -> bool:
        return not self.left()

    def remaining(self) -> float:
        """The seconds that are left. Raises TimeoutError when there are none, as `regex` does."""
        if left := self.left():
            return left
        raise TimeoutError
