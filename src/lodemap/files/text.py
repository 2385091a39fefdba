"""A file's text as the rest of lodemap sees it: UTF-8 with LF or CRLF, and for a notebook, its cells as a script.

Offsets, lines and content hashes all refer to this text. Only `rename` needs the bytes that are on the disk.
"""

from typing import Final

from lodemap.files.reading import DEFAULT_LIMIT, is_binary, read_file, read_stamped

NOTEBOOK_ENDING: Final = ".ipynb"
UTF_8: Final = "utf-8"
# Known without looking, which spares every search a `stat` for each.
BINARY_ENDINGS: Final = (
    ".png", ".jpg", ".jpeg", ".gif", ".ico", ".webp", ".mo", ".pdf", ".zip", ".gz", ".jar", ".woff", ".woff2", ".ttf",
    ".mp3", ".mp4", ".wasm", ".so", ".dll",
)  # fmt: skip


def read_text(root: str, path: str, limit: int = DEFAULT_LIMIT) -> bytes | None:
    """As `read_file`, but the file's text."""
    saved = read_file(root, path, limit)
    return saved and text_of(path, saved)


def read_stamped_text(root: str, path: str, limit: int = DEFAULT_LIMIT) -> tuple[bytes, int]:
    """As `read_stamped`, but the file's text."""
    saved, stamp = read_stamped(root, path, limit)
    return text_of(path, saved), stamp


def text_of(path: str, saved: bytes) -> bytes:
    """Nearly always the same bytes. A binary file's are never changed."""
    if path.endswith(BINARY_ENDINGS) or (encoding := encoding_of(saved)) is None:
        return saved
    text = with_line_feeds(saved if encoding == UTF_8 else saved.decode(encoding, "replace").encode())
    if path.endswith(NOTEBOOK_ENDING):
        from lodemap.files.notebooks import script_of

        return script.text if (script := script_of(text)) else text
    return text


def with_line_feeds(text: bytes) -> bytes:
    """If most lines end with CR alone, LF takes its place. Every offset stays."""
    if b"\r" in text and text.count(b"\r") > 2 * text.count(b"\n"):
        return text.replace(b"\r\n", b" \n").replace(b"\r", b"\n")
    return text


def encoding_of(saved: bytes) -> str | None:
    """The name of a codec, or None for a binary file."""
    if not is_binary(saved):
        if _is_utf_8(saved):
            return UTF_8
        # Code is mostly ASCII, which every code page shares and which would outweigh the few lines that tell.
        saved = b"\n".join(line for line in saved.splitlines() if not line.isascii())
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(saved, encoding_era=era, prefer_superset=True, compat_names=False)["encoding"]


def _is_utf_8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False
