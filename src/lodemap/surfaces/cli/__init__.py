"""The `lodemap` command. A hook passes through this module, so it imports next to nothing."""

import gc
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8" and sys.platform != "win32":
        _restart_in_utf8()
    # Facts are millions of long-lived tuples. A short command never collects; a server or a long run still does.
    gc.set_threshold(1_000_000)
    words = sys.argv[1:]
    at = command_position(words)
    is_hook = words[at : at + 1] == ["hook"]
    if is_hook and ("-h" in words or "--help" in words):
        words = ["--help"]
    elif is_hook:
        try:
            from lodemap.surfaces.hook import main as hook

            hook(words[at + 1 :])
        finally:
            os._exit(0)  # any other code may block the agent's tool
    try:
        from lodemap.surfaces.cli.run import run_and_exit

        run_and_exit(words)
    except KeyboardInterrupt:
        os._exit(130)


def _restart_in_utf8() -> None:
    """Indexes and memories hold the names of files, which must therefore read the same under every locale."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", "lodemap", *sys.argv[1:]]
    os.execve(sys.executable, command, {**os.environ, "PYTHONUTF8": "1"})  # the variable reaches spawned workers


def command_position(words: list[str]) -> int:
    """The place of the first word that is neither a common option nor its value."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in ("-C", "--limit", "--repo") else 1
    return at
