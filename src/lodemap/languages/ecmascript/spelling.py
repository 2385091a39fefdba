"""How JavaScript and TypeScript write names, comments and strings."""

import re

from lodemap.languages.spelling import DOUBLE_QUOTED, SINGLE_QUOTED, SLASH_COMMENTS, Occurrence, Replacement, Spelling

_TEMPLATE = r"`(?:[^`\\]|\\.)*+`?"
_TEXT_IN_MARKUP = r">[^<>{}()=;]++(?=</)"
_WITH_MARKUP = ("vue", "svelte", "astro", "angular")
_FRONT_MATTER = rb"(?s)\A\s*---(.*?)\n---"
_SCRIPT_BLOCK = rb"(?s)<script\b(?:[^>\"']|\"[^\"]*\"|'[^']*')*+>(.*?)(?:</script|\Z)"
_BRACKETED = rb"\([^()\[\]{}]*\)|\[[^()\[\]{}]*\]|\{[^()\[\]{}]*\}"
_REACH = 2000  # bytes of markup around a name that tell whether it is shorthand


def _is_name(name: str) -> bool:
    return name.removeprefix("#").replace("$", "_").isidentifier()


def _shorthand(name: Occurrence, key: str, variable: str) -> Replacement | None:
    script = None
    if name.language in _WITH_MARKUP:
        blocks = (_SCRIPT_BLOCK, _FRONT_MATTER) if name.language == "astro" else (_SCRIPT_BLOCK,)
        scripts = (found.span(1) for block in blocks for found in re.finditer(block, name.source))
        if not (script := next(((start, end) for start, end in scripts if start <= name.start < end), None)):
            return _shorthand_in_markup(name, key, variable)
    is_shorthand = name.node(script).type.startswith("shorthand_property_identifier")
    return name.replaced_by(f"{key}: {variable}") if is_shorthand else None


def _shorthand_in_markup(name: Occurrence, key: str, variable: str) -> Replacement | None:
    before, after = name.source[max(name.start - _REACH, 0) : name.start], name.source[name.end : name.end + _REACH]
    has_own_braces = name.language in ("svelte", "astro")
    if re.search(rb"\s(?:v-bind|bind|class|style)?:\Z", before) and re.match(rb"\s|/?>", after):  # `:price`
        return name.replaced_by(f"{key}={{{variable}}}" if has_own_braces else f'{key}="{variable}"')
    if not (before.rstrip().endswith((b"{", b",")) and after.lstrip().startswith((b"}", b","))):
        return None
    while (outer := re.sub(_BRACKETED, b"", before)) != before:  # leaves the brackets that are still open
        before = outer
    if not (brace := re.search(rb"(?<!\$)\{[^(\[{]*\Z", before)):
        return None
    outside = before[: brace.start()]
    if has_own_braces and b"{" not in outside:  # Svelte's own braces: `<Tag {price}>`, or else just an expression
        is_attribute = outside.rfind(b"<") > outside.rfind(b">") and outside[-1:].isspace() and after.startswith(b"}")
        return name.replaced_by(f"{key}={{{variable}}}", 1, 1) if is_attribute and brace[0] == b"{" else None
    is_interpolation = not has_own_braces and outside.endswith(b"{")
    return None if is_interpolation else name.replaced_by(f"{key}: {variable}")


def _objection(old: str, new: str) -> str:
    return "a name with `#` is private and one without is not" if old.startswith("#") != new.startswith("#") else ""


_SCRIPT = Spelling(
    comments=(*SLASH_COMMENTS, r"<!--.*?(?:-->|\Z)"),
    strings=(_TEMPLATE, DOUBLE_QUOTED, SINGLE_QUOTED, _TEXT_IN_MARKUP),
    reserved="""arguments await break case catch class const continue debugger default delete do else enum eval export
        extends false finally for function if implements import in instanceof interface let new null package private
        protected public return static super switch this throw true try typeof undefined var void while with yield""",
    soft_keywords="abstract as async declare from get module namespace of readonly set type",
    is_name=_is_name,
    shorthand=_shorthand,
    objection=_objection,
    fixed_names="constructor|default",
    conventional_names="then|next|return|throw|handleEvent",
    types_match_by_shape=True,
)

SPELLINGS = dict.fromkeys(("javascript", "flowjs", "typescript", "tsx", *_WITH_MARKUP), _SCRIPT)
