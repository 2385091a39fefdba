"""The `lodemap` command."""

import gc
import sys


def main() -> None:
    # Facts are millions of long-lived tuples. A short command never collects; a server or a long run still does.
    gc.set_threshold(1_000_000)
    if sys.argv[1:2] == ["hook"]:
        # An agent's client waits for this, and blocks the agent's tool if it exits with 2, as a usage error would.
        try:
            from lodemap.surfaces.hook import main as hook

            hook(sys.argv[2:])
        except BaseException:
            pass
        return
    from lodemap.surfaces.cli.run import run_and_exit

    run_and_exit(sys.argv[1:])
