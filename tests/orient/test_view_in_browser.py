import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.external

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"> $data é"
APP = {
    "web/views.py": f"from db.rows import load\ndef show():\n    return load()  # {MARKUP}\n",
    "web/<b>forms.py": "from db.rows import load\n",
    "db/rows.py": "from util.text import clean\ndef load():\n    return clean()\n",
    "db/tables.py": "from db.rows import load\n",
    "util/text.py": "def clean(): ...\n",
    "util/__proto__.py": "def constructor(): ...\n",
    "tests/test_rows.py": "from db.rows import load\ndef test_load():\n    assert load() == load()\n",
}
# Playwright drives an ordinary Firefox through WebDriver BiDi, under this channel.
BROWSERS = {"chromium": ("chromium", None), "firefox": ("firefox-esr", "moz-firefox")}


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    name, channel = BROWSERS[request.param]
    with sync_playwright() as playwright:
        program = shutil.which(name)
        assert program, "install the browsers with .ci/tools/browsers.sh"
        yield playwright[request.param].launch(executable_path=program, channel=channel)


@pytest.fixture
def files():
    return APP


@pytest.fixture
def project(make_project, files):
    return make_project(files, git=True)


@pytest.fixture
def page(browser, project):
    """The open page. It must make no request and raise no error."""
    address = Path(project.api.view().output).as_uri()
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith(address) or trouble.append(request.url))
    page.goto(address)
    page.locator("h1").wait_for()
    yield page
    page.context.close()
    assert trouble == []


def bubble(page, name):
    return page.locator(".module", has_text=name).locator(".shell")


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title))


def go_to(page, address, title):
    page.evaluate("(address) => { location.hash = address; }", address)
    expect(page.locator("h1")).to_have_text(title)


def middle_of(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_modules_are_drawn_above_what_they_use(page):
    tops = [bubble(page, name).bounding_box()["y"] for name in ("web", "db", "util")]
    assert tops[0] < tops[1] < tops[2]
    bubble(page, "db").hover(force=True)
    expect(page.locator(".edge.uses")).to_have_count(1)
    expect(page.locator(".edge.used")).to_have_count(1)


def test_the_wheel_zooms(page):
    before = bubble(page, "db").bounding_box()["width"]
    page.mouse.move(100, 300)
    page.mouse.wheel(0, -500)
    page.wait_for_function("() => camera.scale > 1.5")
    assert bubble(page, "db").bounding_box()["width"] > 1.5 * before


@pytest.mark.parametrize(("slip", "title", "moved"), [(3, "db", False), (20, "project", True)])
def test_a_slip_of_the_mouse_still_clicks_and_a_drag_does_not(page, slip, title, moved):
    x, y = middle_of(bubble(page, "db"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + slip, y, steps=2)
    assert (middle_of(bubble(page, "db"))[0] > x + 1) == moved
    page.mouse.up()
    expect(page.locator("h1")).to_have_text(title)


def test_clicks_lead_from_a_module_down_to_callers_callees_and_source(page):
    bubble(page, "db").click(force=True)
    expect(page.locator("h1")).to_have_text("db")
    bubble(page, "rows.py").click(force=True)
    section(page, "Defines").get_by_text("load").click()
    expect(page.locator("#trail a")).to_have_text(["project", "db", "rows.py", "load"])
    expect(page.locator(".source div")).to_have_text(["def load():", "    return clean()"])
    expect(section(page, "Callers").locator(".detail")).to_have_text(["web/views.py:3"])
    expect(page.locator(".unshown")).to_contain_text("Not shown: 2 calls of the name load")
    expect(section(page, "Callees").locator(".name")).to_have_text(["clean"])
    assert page.locator(".source").bounding_box()["width"] > 900
    page.locator(".source a").click()
    expect(section(page, "Callees")).to_contain_text("None in this page.")


def test_an_arrow_leads_to_the_lines_that_make_it(page):
    page.mouse.click(*middle_of(page.locator(".edge", has_text="db uses util").locator(".grip")))
    expect(page.locator("h1")).to_have_text("Why db uses util")
    expect(section(page, "Symbols").locator(".row")).to_have_text(["clean2 lines"])
    expect(section(page, "Lines").locator("code")).to_have_text(["from util.text import clean", "return clean()"])
    section(page, "Lines").locator(".row").last.click()
    expect(page.locator(".marked")).to_have_text("    return clean()")


def test_a_nested_part_lists_its_users_outside_its_folder(page):
    go_to(page, "db/rows.py", "db/rows.py")
    users = section(page, "Used by").locator(".row")
    expect(users).to_have_text(["web/3 references, 2 files", "tables.py1 reference"])
    users.first.click()
    expect(page.locator("h1")).to_have_text("Why web uses rows.py")


def test_an_address_means_the_same_in_a_later_page_or_says_that_it_is_gone(page, project):
    go_to(page, "db/rows.py#load", "load")
    project.write({"db/rows.py": "def first(): ...\ndef load(): ...\n"})
    project.api.view()
    page.reload()
    expect(page.locator(".source div")).to_have_text(["def load(): ..."])
    project.write({"db/rows.py": "def loads(): ...\n"})
    project.api.view()
    page.reload()
    expect(page.locator("h1")).to_have_text("Not in this page")
    expect(section(page, "Perhaps").locator(".name")).to_have_text(["loads", "db/rows.py"])


NAMES = {
    "a.py": (
        "from b import load as fetch, wrap\n# Runs it.\n@wrap\n"
        'def run(load):\n    return "é𝄞 fetch", fetch(load)  # fetch\n'
    ),
    "b.py": "def load(x): ...\ndef wrap(f): return f\n",
}


@pytest.mark.parametrize("files", [NAMES])
def test_source_has_its_comment_and_links_only_what_is_linked(page):
    go_to(page, "a.py#run", "run")
    lines = NAMES["a.py"].splitlines()[1:]
    expect(page.locator(".source div")).to_have_text(lines)
    expect(page.locator(".source a")).to_have_text(["wrap", "fetch"])
    assert page.locator(".source a").last.evaluate("(link) => link.nextSibling.data") == "(load)  # fetch"
    page.locator(".source a").last.click()
    expect(page.locator("h1")).to_have_text("load")


MANY = {f"part{number}/m.py": "".join(f"def f{each}(): ...\n" for each in range(5)) for number in range(20)}


@pytest.mark.parametrize("files", [MANY])
def test_back_returns_to_the_zoom_scroll_and_opened_lists(page):
    page.set_viewport_size({"width": 1280, "height": 400})
    page.mouse.move(100, 200)
    page.mouse.wheel(0, -500)
    page.wait_for_function("() => camera.scale > 1.5")
    page.get_by_text("Show 8 more").click()
    last = section(page, "Parts").locator(".row").last
    last.scroll_into_view_if_needed()
    state = "() => [camera, byId('panel').scrollTop]"
    left = page.evaluate(state)
    assert left[1] > 0
    last.click()
    expect(page.locator("h1")).to_have_text("part9/m.py")
    page.evaluate("history.back()")
    expect(section(page, "Parts").locator(".row")).to_have_count(20)
    assert page.evaluate(state) == left


@pytest.mark.parametrize("files", [MANY])
def test_on_a_phone_labels_can_be_read_and_a_pinch_zooms_only_the_picture(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("() => byId('scene').getBoundingClientRect().right <= 390")
    assert page.evaluate("14 * camera.scale") > 11.5
    assert page.evaluate("document.scrollingElement.scrollWidth") <= 390
    expect(page.locator("#picture")).to_have_css("touch-action", "none")
    before = page.evaluate("camera.scale")
    for kind, finger, x in [("pointerdown", 1, 100), ("pointerdown", 2, 200), ("pointermove", 2, 300)]:
        page.dispatch_event("#picture", kind, {"pointerId": finger, "clientX": x, "clientY": 300})
    assert page.evaluate("camera.scale") == pytest.approx(2 * before)


def test_search_opens_a_symbol_whose_source_stays_text(page):
    page.keyboard.press("/")
    page.keyboard.type("SHO")
    page.keyboard.press("ArrowUp")
    assert page.evaluate("byId('search').selectionStart") == 3
    page.keyboard.press("Enter")
    expect(page.locator(".source div").last).to_have_text(f"    return load()  # {MARKUP}")
    expect(page.locator("#search")).to_have_value("")
    page.fill("#search", "<b>")
    expect(page.locator("#matches .name")).to_have_text(["web/<b>forms.py"])
    assert (page.locator("img, b").count(), page.title()) == (0, "show · lodemap")


def test_search_takes_what_the_command_line_takes(page):
    queries = ["util.text.clean", "text.clean", "util/text.py#clean", "rows.py:3", "db/", "db", "db.rows", "claen"]
    found = []
    for query in queries:
        page.fill("#search", query)
        found.append(page.locator("#matches .name").first.text_content())
    assert found == ["clean", "clean", "clean", "load", "db/", "db/", "db/rows.py", "clean"]
    expect(page.locator("#matches p")).to_contain_text("Did you mean")


def test_a_page_of_changes_opens_at_what_is_broken_and_untested(page, project):
    project.write({"util/text.py": "def clean(text): ...\ndef spare(): ...\n"})
    project.api.view(changes="HEAD")
    page.reload()
    expect(section(page, "Broken").locator(".detail")).to_have_text(["db/rows.py:3"])
    expect(section(page, "Untested").locator(".name")).to_have_text(["spare"])
    expect(section(page, "Tests to run").locator(".name")).to_have_text(["tests/test_rows.py"])
    for status, name in [("broken", "db"), ("changed", "util"), ("reached", "web")]:
        expect(page.locator(f".module.{status} text").first).to_have_text(name)
    section(page, "Broken").locator(".row").click()
    expect(page.locator(".source .broken")).to_have_text(["    return clean()"])


@pytest.mark.parametrize("files", [{"only.py": ""}])
def test_a_project_of_one_empty_file_has_a_page(page):
    bubble(page, "only.py").click(force=True)
    expect(page.locator("h1")).to_have_text("only.py")


SERVICES = {
    "web/package.json": '{"name": "web", "dependencies": {"react": "19"}}',
    "web/list.js": 'export function load() { return fetch("/api/tickets"); }\n',
    "web/page.js": 'import { load } from "./list.js";\nload();\n',
    "api/requirements.txt": "fastapi\n",
    "api/app.py": 'from fastapi import FastAPI\napp = FastAPI()\n@app.get("/api/tickets")\ndef tickets(): ...\n',
    "api/run.py": "from app import app\n",
}


@pytest.mark.parametrize("files", [SERVICES])
def test_an_edge_between_services_is_labelled_and_explained(page):
    expect(page.locator(".by")).to_have_text(["HTTP"])
    assert bubble(page, "web").bounding_box()["y"] < bubble(page, "api").bounding_box()["y"]
    bubble(page, "web").click(force=True)
    expect(section(page, "Uses").locator(".row")).to_have_text(["apiHTTP, 1 reference, 1 file"])
    section(page, "Uses").locator(".row").click()
    expect(section(page, "Symbols").locator(".name")).to_have_text(["tickets"])
    expect(section(page, "Lines").locator(".detail")).to_have_text(["HTTP, web/list.js:1"])
