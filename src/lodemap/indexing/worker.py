"""A process that works under a cap on memory and time, so that a file which kills its parser costs only itself.

Unlike those of `multiprocessing`, it holds none of its parent's descriptors, doesn't import the user's main module
and doesn't outlive a parent that is killed: it ends when its input does.
"""

from __future__ import annotations

import gc
import marshal
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import IO, TYPE_CHECKING, Any, Final, NoReturn

if TYPE_CHECKING:
    from subprocess import Popen

MEMORY_LIMIT = 1536 << 20
IDLE_SECONDS: Final = 600
_PROGRAM: Final = (
    "import sys; sys.path[:] = sys.argv[2:]; import lodemap.indexing.worker as w; w.serve(int(sys.argv[1]))"
)


class Died(Exception):
    def __init__(self, *, late: bool) -> None:
        self.late = late


def can_fork() -> bool:
    """Only a process with one thread, which a server never is."""
    try:
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


class Worker:
    """The parent's end. Raises OSError if no process can be started."""

    def __init__(self, *, fork: bool) -> None:
        self._process: Popen[bytes] | None = None
        self._exit: int | None = None
        self._ready = False
        (their_input, requests), (answers, their_output) = os.pipe(), os.pipe()
        self._requests, self._answers = os.fdopen(requests, "wb"), os.fdopen(answers, "rb")
        try:
            self._pid = self._fork(their_input, their_output) if fork else self._spawn(their_input, their_output)
        except OSError:
            self._close_pipes()
            raise
        finally:
            os.close(their_input)
            os.close(their_output)

    def _fork(self, input: int, output: int) -> int:
        if sys.platform == "win32":
            raise OSError("Windows can't fork")
        if pid := os.fork():
            return pid
        try:
            gc.disable()
            for source, target in ((input, 0), (output, 1), (os.open(os.devnull, os.O_WRONLY), 2)):
                os.dup2(source, target)
            os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)
            serve(MEMORY_LIMIT)
        finally:
            os._exit(1)

    def _spawn(self, input: int, output: int) -> int:
        import subprocess

        paths = [*filter(os.path.isabs, sys.path), os.path.dirname(os.path.dirname(os.path.dirname(__file__)))]
        command = [sys.executable or "", "-S", "-P", "-c", _PROGRAM, str(MEMORY_LIMIT), *paths]
        self._process = subprocess.Popen(command, stdin=input, stdout=output, stderr=subprocess.DEVNULL)
        return self._process.pid

    def call(self, function: Callable[[Any], Any], batch: Any, seconds: float) -> Any:
        """Raises `Died`, or OSError if the process never came up."""
        started = time.monotonic()
        try:
            if not self._ready:
                self._ready = _receive(self._answers)
            _send(self._requests, (function.__module__, function.__name__, batch, seconds))
            return _receive(self._answers)
        except (OSError, EOFError) as error:
            self.close()
            if not self._ready:
                raise OSError("a worker could not start") from error
            if sys.platform == "win32":  # its exit code is that of any other failure
                raise Died(late=time.monotonic() - started >= seconds) from error
            raise Died(late=self._exit == -signal.SIGPROF) from error

    def kill(self) -> None:
        if self._process:
            self._process.kill()
        elif sys.platform != "win32" and self._exit is None:
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)

    def close(self) -> None:
        if self._exit is None:
            self.kill()
            self._exit = 0
            with suppress(ChildProcessError):  # the host program reaps its children itself
                self._exit = self._process.wait() if self._process else _exit_code(self._pid)
            self._close_pipes()

    def _close_pipes(self) -> None:
        self._answers.close()
        with suppress(OSError):
            self._requests.close()


def _exit_code(pid: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _send(pipe: IO[bytes], message: Any) -> None:
    data = marshal.dumps(message)
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    """Raises EOFError once the other side has gone."""
    return marshal.loads(pipe.read(int.from_bytes(pipe.read(8))))


def serve(memory_limit: int) -> NoReturn:
    requests, answers = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a grammar prints
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _confine(memory_limit)
    gc.disable()
    gc.freeze()
    with suppress(EOFError, BrokenPipeError):
        _send(answers, True)
        while True:
            _end_after(IDLE_SECONDS, working=False)
            module, name, batch, seconds = _receive(requests)
            _end_after(seconds, working=True)
            _send(answers, getattr(import_module(module), name)(batch))
            gc.collect(0)
    os._exit(0)


def _confine(memory_limit: int) -> None:
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Only Linux enforces it, and it may be lower already.
        with suppress(ValueError, OSError), open("/proc/self/statm", "rb") as file:
            limit = int(file.read().split()[0]) * resource.getpagesize() + memory_limit
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def _end_after(seconds: float, *, working: bool) -> None:
    """Sets a deadline that needs neither the GIL nor a living parent. Work is timed in CPU seconds where it can be."""
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        signal.setitimer(signal.ITIMER_PROF, seconds if working else 0)
        signal.setitimer(signal.ITIMER_REAL, 0 if working else seconds)
