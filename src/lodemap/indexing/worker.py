"""The program of a worker process: batches come on stdin, outcomes go to stdout, and it ends when stdin does."""

import faulthandler
import gc
import marshal
import os
import sys
from contextlib import suppress
from typing import IO, Any

from lodemap.indexing.extraction import examine_batch


def send(pipe: IO[bytes], message: Any) -> None:
    data = marshal.dumps(message)
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """Raises EOFError once the other side has gone."""
    return marshal.loads(pipe.read(int.from_bytes(pipe.read(8))))


def serve(memory_limit: int) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if sys.platform != "win32":
        import resource

        for kind, limit in ((resource.RLIMIT_AS, memory_limit), (resource.RLIMIT_CORE, 0)):
            with suppress(ValueError, OSError):  # already lower, or macOS
                resource.setrlimit(kind, (limit, limit))
    gc.disable()
    send(answers, "ready")
    with suppress(EOFError):
        while True:
            seconds, *batch = receive(sys.stdin.buffer)
            # A watchdog in C: it needs neither the GIL nor a living parent.
            faulthandler.dump_traceback_later(seconds, exit=True)
            send(answers, examine_batch(*batch))
            faulthandler.cancel_dump_traceback_later()
            gc.collect(0)
