"""Times the orienting commands on Django, as whole processes, and the page of `view` in Chromium.

Usage: python benchmarks/orientation.py DJANGO

"First" is on a new index, with nothing linked or stored. "Again" is the median of five more runs.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LODEMAP = [str(Path(sys.executable).with_name("lodemap")), "-C", sys.argv[1]]
COMMANDS = (
    ["map"],
    ["tour"],
    ["tour", "auth"],
    ["tour", "database"],
    ["tour", "testing"],
    ["architecture"],
    ["routes"],
    ["view"],
    ["trace", "WSGIHandler.__call__", "BaseHandler._get_response"],
    ["unused"],
    ["query", "SELECT count(*) FROM links"],
)
# Each step ends when the frame that shows it has been drawn.
IN_PAGE = """async () => {
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  async function each(items, step) {
    const times = [];
    for (const item of items) {
      const start = performance.now();
      step(item);
      await drawn();
      times.push(performance.now() - start);
    }
    return times;
  }
  const open = (page) => { history.replaceState(null, "", page.address); showAddress(); };
  const search = document.getElementById("search");
  const all = [...pages.values()];
  return {
    "zoom a step": await each(d3.range(60), (step) => zoom.scale(0.5 + step / 30).event(picture)),
    "open a module": await each(all.filter((page) => page.modules), open),
    "open a symbol": await each(all.filter((page, n) => !page.modules && n % 200 === 0), open),
    "type a letter": await each([..."queryset"].keys(), (length) => {
      search.value = "queryset".slice(0, length + 1);
      search.dispatchEvent(new Event("input"));
    }),
  };
}"""


def run(arguments: list[str]) -> tuple[float, float]:
    """Milliseconds of wall and of CPU time."""
    wall, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([*LODEMAP, *arguments], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return (time.perf_counter() - wall) * 1000, (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu) * 1000


def time_commands(home: str) -> None:
    print(f"{'milliseconds':<20}{'first':>8}{'CPU':>8}{'again':>8}{'CPU':>8}")
    run(["index"])
    with tempfile.TemporaryDirectory() as indexed:
        shutil.copytree(home, indexed, dirs_exist_ok=True)
        for arguments in COMMANDS:
            shutil.rmtree(home)
            shutil.copytree(indexed, home)
            first = run(arguments)
            again = map(statistics.median, zip(*(run(arguments) for _ in range(5)), strict=True))
            label = " ".join(arguments) if arguments[0] == "tour" else arguments[0]
            print(f"{label:<20}" + "".join(f"{figure:8.0f}" for figure in (*first, *again)), flush=True)


def time_page(home: str) -> None:
    from playwright.sync_api import sync_playwright

    output = Path(home, "page.html")
    run(["view", "--output", str(output)])
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(output.as_uri())
        page.locator(".module").first.wait_for()
        drawn = page.evaluate("performance.now()")
        print(f"\nThe page, {output.stat().st_size / 1e6:.1f} MB, is drawn after {drawn:.0f} ms")
        for label, times in page.evaluate(IN_PAGE).items():
            print(f"{label:<20}median {statistics.median(times):4.0f} ms, slowest {max(times):4.0f} ms of {len(times)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["LODEMAP_HOME"]:
        time_commands(os.environ["LODEMAP_HOME"])
        if shutil.which("chromium"):
            time_page(os.environ["LODEMAP_HOME"])
