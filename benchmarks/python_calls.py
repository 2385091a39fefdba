"""Asks Pyright about a sample of a Python project's sure call links, and about all those that rest on a name alone.

Usage: python -m benchmarks.python_calls PROJECT PYRIGHT_LANGSERVER PYTHON [SAMPLE]

PYTHON is an interpreter that has the project's dependencies. A link is undecided where Pyright finds no definition.
"""

import csv
import io
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any


class LanguageServer:
    def __init__(self, process: subprocess.Popen[bytes], python: str) -> None:
        assert process.stdin and process.stdout
        self.input, self.output, self.python, self.ids = process.stdin, process.stdout, python, count(1)

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.input.flush()

    def ask(self, method: str, **params: Any) -> Any:
        self.send(id=(number := next(self.ids)), method=method, params=params)
        while True:
            length = int(self.output.readline().partition(b":")[2])
            self.output.readline()
            message = json.loads(self.output.read(length))
            if "method" not in message and message["id"] == number:
                return message.get("result")
            if message.get("method") == "workspace/configuration":
                self.send(id=message["id"], result=[{"pythonPath": self.python} for _ in message["params"]["items"]])


@contextmanager
def pyright_server(project: Path, pyright: str, python: str) -> Iterator[LanguageServer]:
    with subprocess.Popen([pyright, "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        server = LanguageServer(process, python)
        folders = [{"uri": project.as_uri(), "name": project.name}]
        abilities = {"workspace": {"configuration": True}}
        server.ask("initialize", processId=None, workspaceFolders=folders, capabilities=abilities)
        server.send(method="initialized", params={})
        server.send(method="workspace/didChangeConfiguration", params={"settings": None})
        yield server
        process.terminate()


def verdict(server: LanguageServer, project: Path, link: dict[str, str]) -> str:
    uri, line = (project / link["path"]).as_uri(), int(link["line"]) - 1
    position = {"line": line, "character": int(link["col"])}
    found = server.ask("textDocument/definition", textDocument={"uri": uri}, position=position) or []
    places = [(each["uri"], each["range"]["start"]["line"]) for each in found]
    if ((project / link["target_path"]).as_uri(), int(link["target_line"]) - 1) in places:
        return "right"
    return "wrong" if places else "undecided"


def main(folder: str, pyright: str, python: str, sample: str = "1000") -> None:
    project = Path(folder).resolve()
    exported = subprocess.check_output([sys.executable, "-m", "lodemap", "-C", project, "export", "calls"], text=True)
    rows = csv.DictReader(io.StringIO(exported), delimiter="\t")
    links = [row for row in rows if row["path"].endswith(".py") and row["target_path"] and float(row["score"]) >= 0.5]
    links = [link for link in links if link["via"] != "key"]  # no compiler follows a string
    groups = {
        "all": random.Random(0).sample(links, min(int(sample), len(links))),
        "by name": [link for link in links if link["via"] == "name"],
    }
    with pyright_server(project, pyright, python) as server:
        for title, chosen in groups.items():
            verdicts = Counter[str]()
            for link in sorted(chosen, key=lambda link: link["path"]):
                verdicts[found := verdict(server, project, link)] += 1
                if found != "right":
                    print(found, link["via"], f"{link['path']}:{link['line']}", link["name"], link["target_path"])
            print(f"{title}: {len(chosen)} of {len(links)} sure links, {dict(verdicts)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
