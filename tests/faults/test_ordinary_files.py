"""Files as people and their editors save them give the same answers as clean ones."""

import re

import pytest
from support import FAMILIES, needs_symlinks, sample

from lodemap.catalogue import language_of
from lodemap.errors import LodemapError
from lodemap.operations.results import plain

EVERYTHING = 10_000
# How a comment is written at the end of a line, where it is not `// ...`.
COMMENTS = {
    **dict.fromkeys("python ruby bash mojo elixir julia powershell hcl".split(), b" # %s"),
    **dict.fromkeys("lua haskell sql".split(), b" -- %s"),
    **dict.fromkeys("vue svelte".split(), b"<!-- %s -->"),
    "fortran": b" ! %s",
    "ocaml": b" (* %s *)",
}


def answers(project):
    """Every definition, link and shown line, with its place."""
    api = project.api
    sources = [row.path for row in api.files(limit=EVERYTHING).results]
    return {
        "calls": plain(api.export_calls()),
        "outline": plain(api.outline(".", limit=EVERYTHING)),
        "symbols": api.query("SELECT * FROM symbols", limit=EVERYTHING).results,
        "links": api.query("SELECT * FROM links", limit=EVERYTHING).results,
        "words": plain(api.grep(r"^\S+|\S+$", regex=True, limit=EVERYTHING)),
        "files": plain(api.files(limit=EVERYTHING)),
        "source": [project.text("source", path) for path in sources],
    }


def compare(make_project, clean, changed, kinds=None):
    assert changed != clean
    expected, found = answers(make_project(clean, name="a/app")), answers(make_project(changed, name="b/app"))
    assert expected["links"]
    for kind in kinds or expected:
        assert found[kind] == expected[kind], kind


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(b"\n"),
        lambda data: data.replace(b"\n", b"\r").decode().encode("utf-16"),
    ],
    ids=["bom", "crlf", "no last newline", "utf-16 with cr"],
)
def test_marks_and_line_ends_change_nothing(make_project, family, save):
    clean = sample(family)
    compare(make_project, clean, {path: save(data) for path, data in clean.items()})


@pytest.mark.parametrize("family", FAMILIES)
def test_a_tab_is_one_column(make_project, family):
    def indented(unit):
        files = {path: data for path, data in sample(family).items() if not path.endswith(".hs")}  # there, a tab is 8
        return {path: re.sub(rb"(?m)^[ \t]+", lambda found: unit * len(found[0]), data) for path, data in files.items()}

    compare(make_project, indented(b" "), indented(b"\t"), ["calls", "outline", "symbols", "links", "files"])


@pytest.mark.parametrize("family", FAMILIES)
def test_a_latin_1_comment_changes_nothing(make_project, family):
    def commented(text):
        files = sample(family)
        for path, data in files.items():
            if language := language_of(path):
                comment = COMMENTS.get(language.name, b" // %s") % text
                on_top = data.startswith(b"<") and language.name != "php"
                files[path] = comment + data if on_top else data.replace(b"\n", comment + b"\n", 1)
        return files

    clean, changed = commented(b"Andre a ete la"), commented("André a été là".encode("latin-1"))
    compare(make_project, clean, changed, ["calls", "symbols", "links", "files"])


def calls_of(project, rename=lambda text: text):
    rows = project.api.export_calls()
    return sorted(tuple(rename(value) if isinstance(value, str) else value for value in row) for row in rows)


# A template's extension is part of the name by which it is rendered.
@pytest.mark.parametrize("family", [family for family in FAMILIES if family != "templates"])
def test_upper_case_extensions_change_nothing(make_project, family):
    clean = sample(family)

    def shouted(path):
        stem, dot, extension = path.rpartition(".")
        is_source = path in clean and language_of(path) and path != "pubspec.yaml"  # a manifest has one exact name
        return stem + dot + extension.upper() if is_source and dot and extension != "c" else path

    changed = make_project({shouted(path): data for path, data in clean.items()}, name="b/app")
    assert calls_of(changed) == calls_of(make_project(clean, name="a/app"), shouted)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_folder_may_have_spaces_a_dash_and_any_script(make_project, family):
    clean = make_project({f"x/app/{path}": data for path, data in sample(family).items()}, name="a")
    odd = "-мой 项目 é#1"
    changed = make_project({f"{odd}/app/{path}": data for path, data in sample(family).items()}, name="b", git=True)
    assert calls_of(changed) == calls_of(clean, lambda text: text.replace("x/app/", f"{odd}/app/"))
    for row in changed.api.outline(".", limit=EVERYTHING).results:
        expected = clean.api.definition(row.moniker.replace(odd, "x")).results
        assert [found.line for found in changed.api.definition(row.moniker).results] == [d.line for d in expected] != []


def test_a_folder_whose_name_is_no_valid_glob_is_taken_as_written(make_project):
    project = make_project({"app/[user-id]/page.ts": "f();\n", "app/other.ts": "f();\n"})
    assert [hit.path for hit in project.api.grep("f()", path="app/[user-id]").results] == ["app/[user-id]/page.ts"]


@needs_symlinks
def test_a_symbol_may_be_named_by_an_absolute_path_even_through_a_symlinked_root(make_project, tmp_path):
    project = make_project({"src/a.py": "def f(): ...\n", "b.py": "def f(): ...\n"})
    (tmp_path / "link").symlink_to(project.root)
    for root in (project.root, tmp_path / "link"):
        for place in (":1", "#f"):
            found = project.api.definition(f"{root / 'src' / 'a.py'}{place}").results
            assert [row.moniker for row in found] == ["src/a.py#f"]
    with pytest.raises(LodemapError, match="is not an indexed source file"):
        project.api.source("src/gone.py")


# Dart allows only ASCII in names.
@pytest.mark.parametrize("family", [family for family in FAMILIES if family not in ("tabled", "dart")])
def test_a_name_may_be_in_any_script(make_project, family):
    files = sample(family)
    clean = make_project(files, name="a/app")
    called = "SELECT name FROM links JOIN symbols ON id = target WHERE role = 'call' AND kind IN ('function', 'method')"
    name = clean.api.query(f"{called} GROUP BY name ORDER BY count(*) DESC, name").results[0]["name"]
    foreign = name[0] + "ж名é".ljust(len(name) - 1, "я")[: len(name) - 1]  # as long, so that columns stay
    renamed = {path: re.sub(rf"\b{name}\b", foreign, data.decode()) for path, data in files.items()}
    changed = make_project(renamed, name="b/app")
    expected = [(row.path, row.line, row.col) for row in clean.api.refs(name).results]
    assert [(row.path, row.line, row.col) for row in changed.api.refs(foreign).results] == expected != []
