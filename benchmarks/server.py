"""A real `lodemap mcp` process behind the official client."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from os import environ
from pathlib import Path
from time import clock_gettime
from typing import Any, NamedTuple

import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benchmarks.timing import LODEMAP, Cost, call_cost


class Server(NamedTuple):
    ask: Callable[[str, Mapping[str, Any]], str]
    process: psutil.Process

    def cpu(self) -> float:
        """Seconds so far, with its workers. Linux has an exact clock for each process; psutil counts 10 ms ticks."""
        ended = self.process.cpu_times()
        running = (self.process, *self.process.children())
        return ended.children_user + ended.children_system + sum(clock_gettime(~each.pid << 3 | 2) for each in running)

    def cost(self, tool: str, given: Mapping[str, Any]) -> Cost:
        """The wall time that the client waits, and the CPU time of the server alone."""
        return call_cost(lambda: self.ask(tool, given), self.cpu)


@contextmanager
def serving(project: Path, *options: str) -> Iterator[Server]:
    """Enters once the handshake is over and the tools are listed."""
    arguments = ["-C", str(project), "mcp", *options]
    client = Client(StdioServerParameters(command=LODEMAP, args=arguments, env=dict(environ)))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):

        def ask(tool: str, given: Mapping[str, Any]) -> str:
            result = portal.call(client.call_tool, tool, dict(given))
            if result.is_error:
                raise RuntimeError(f"{tool} {given}: {result.content[0].text}")
            return result.content[0].text

        portal.call(client.list_tools)
        yield Server(ask, max(psutil.Process().children(), key=psutil.Process.create_time))
