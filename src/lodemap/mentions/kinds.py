"""The kinds of mention."""

from typing import Final

from lodemap.catalogue import CODE, Language, language_of
from lodemap.catalogue import TEMPLATE as FOR_TEMPLATES

UNRESOLVED: Final = "unresolved code"
TEMPLATE: Final = "template"
UNPARSED: Final = "unparsed file"
PARAMETER: Final = "parameter that declares it"
KEY: Final = "key or named argument"
LIBRARY_VALUE: Final = "member of a library's value"
STRING: Final = "string"
CONFIG: Final = "config or data"
OTHER_LANGUAGE: Final = "other language"
DOCUMENT: Final = "document"
COMMENT: Final = "comment"

# The likeliest to be a use comes first.
KINDS: Final = (
    PARAMETER,
    UNRESOLVED,
    TEMPLATE,
    UNPARSED,
    KEY,
    LIBRARY_VALUE,
    STRING,
    CONFIG,
    OTHER_LANGUAGE,
    DOCUMENT,
    COMMENT,
)
PROSE: Final = (DOCUMENT, COMMENT)

_TEMPLATE_EXTENSIONS: Final = """astro cshtml ejs erb ftl gohtml gotmpl haml handlebars hbs heex htm html j2 jinja
    jinja2 jsp liquid mako mustache njk pug razor slim tmpl tpl twig vm xaml xhtml"""
_CONFIG_EXTENSIONS: Final = """cfg conf config csproj css csv env ini json json5 jsonc jsonl less log plist
    properties props sass scss snap toml tsv xml yaml yml"""
_DOCUMENT_EXTENSIONS: Final = "adoc markdown md mdx org rst tex txt"
_DOCUMENT_NAMES: Final = ("readme", "change", "news", "history", "license", "copying", "authors", "notice", "pkg-info")


_INDENTED_TEMPLATES: Final = (".haml", ".pug", ".slim")  # their code has no brackets around it
_REACH: Final = 300  # bytes before a name in a template that are looked through for an opening mark


def kind_in_template(path: str, text: bytes, start: int, end: int) -> str:
    """A word in a template's own text is prose, unlike one in its code or in an attribute's value."""
    before = text[max(start - _REACH, 0) : start]
    in_tag = before.rfind(b"<") > before.rfind(b">")
    # A single brace in a document is more likely to open an example of JSON than a template's code.
    braces = (b"{{", b"{%") if path.rpartition(".")[2] in _DOCUMENT_EXTENSIONS.split() else (b"{",)
    is_code = (
        max(map(before.rfind, braces)) > before.rfind(b"}")
        or max(before.rfind(b"<%"), before.rfind(b"<?")) > max(before.rfind(b"%>"), before.rfind(b"?>"))
        or (in_tag and before.count(b'"', before.rfind(b"<")) % 2)
        or before.endswith((b".", b"@", b"$", b"(", b"'", b"->"))
        or text.startswith(b"(", end)
    )
    return TEMPLATE if is_code or path.endswith(_INDENTED_TEMPLATES) else DOCUMENT


def kind_of_file(path: str, language: Language | None) -> str | None:
    """What a mention is called anywhere in this file. None for source, which has several kinds."""
    if language and language.purpose == CODE and language is not language_of(path):
        return None  # a script, a notebook, or what the user's setting calls source
    name = path.rpartition("/")[2].lower()
    stem, _, extension = name.rpartition(".")
    if extension in _TEMPLATE_EXTENSIONS.split() or name.endswith(".blade.php"):
        return TEMPLATE
    if extension in _CONFIG_EXTENSIONS.split():
        return CONFIG
    if extension in _DOCUMENT_EXTENSIONS.split():
        return TEMPLATE if "/templates/" in f"/{path}" else DOCUMENT
    if language:
        return None if language.purpose == CODE else TEMPLATE if language.purpose == FOR_TEMPLATES else CONFIG
    if name.startswith(_DOCUMENT_NAMES):
        return DOCUMENT
    if "/templates/" in f"/{path}":
        return TEMPLATE
    return UNPARSED if stem or not name.startswith(".") else CONFIG
