"""Times the page that `view` writes for Django, in Chromium.

Usage: python -m benchmarks.view
"""

import shutil
import statistics

from playwright.sync_api import sync_playwright

from benchmarks.corpora import CORPORA
from benchmarks.timing import lodemap_cost, print_table, scratch_folder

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
  const open = (page) => { history.replaceState(null, "", addressOf(page)); showAddress(); };
  const search = document.getElementById("search");
  const all = [...project.pages.values()];
  return {
    "zoom a step": await each(Array(60).keys(), () => zoomBy(1.02, { x: 400, y: 300 })),
    "open a module": await each(all.filter((page) => page.modules), open),
    "open a symbol": await each(all.filter((page, n) => !page.modules && n % 200 === 0), open),
    "type a letter": await each([..."queryset"].keys(), (length) => {
      search.value = "queryset".slice(0, length + 1);
      search.dispatchEvent(new Event("input"));
    }),
  };
}"""


def main() -> None:
    with scratch_folder() as scratch, sync_playwright() as playwright:
        output = scratch / "page.html"
        lodemap_cost(CORPORA["django"].original(), "view", "--output", output)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(output.as_uri())
        page.locator(".module").first.wait_for()
        drawn = page.evaluate("performance.now()")
        print(f"The page, {output.stat().st_size / 1e6:.1f} MB, is drawn after {drawn:.0f} ms.\n")
        steps = page.evaluate(IN_PAGE).items()
        rows = [(label, len(times), round(statistics.median(times)), round(max(times))) for label, times in steps]
        print_table(("", "times", "median, ms", "slowest, ms"), rows)


if __name__ == "__main__":
    main()
