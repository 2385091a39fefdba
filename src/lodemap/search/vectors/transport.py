"""JSON over HTTP to an embedding server, with retries."""

from __future__ import annotations

import json
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from time import sleep, time
from typing import Any, Final
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from lodemap.search.vectors import ProviderError

_PAUSES: Final = (0.5, 1.0)  # seconds before each retry, unless the server names a time
_LONGEST_PAUSE: Final = 120
_TRANSIENT: Final = (408, 409, 429)
_LOOPBACK: Final = ("localhost", "127.0.0.1", "::1")


class Rejected(ProviderError):
    """The server won't take this input, perhaps because it is too long."""


class _NoRedirects(HTTPRedirectHandler):
    """The key and the code go only where the user said."""

    def redirect_request(self, *_: Any) -> None:
        return None


class Server:
    def __init__(self, url: str, key: str = "") -> None:
        self.url = url.rstrip("/")
        try:
            parts = urlsplit(url)
        except ValueError as error:
            raise ProviderError(f"vectors.url is not a URL: {error}.") from error
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
            raise ProviderError("vectors.url must start with http:// or https://, name a host and hold no password.")
        if not (key.isascii() and key.isprintable()):
            raise ProviderError("The API key holds characters that no key has.")
        self._key = key
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if parts.hostname in _LOOPBACK else None))

    def ask(self, path: str, body: dict[str, Any] | None, timeout: float) -> Any:
        headers = {"Content-Type": "application/json", "User-Agent": "lodemap"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        request = Request(self.url + path, None if body is None else json.dumps(body).encode(), headers)
        pauses = list(_PAUSES)
        while True:
            try:
                with self._opener.open(request, timeout=timeout) as response:
                    return json.load(response)
            except HTTPError as error:
                with error:
                    sleep(self._pause_after(error, pauses))
            except (OSError, HTTPException) as error:
                reason = getattr(error, "reason", error)
                # A dropped connection is worth another try. Waiting for a server that is off or hung only delays words.
                if not pauses or not isinstance(reason, ConnectionResetError | HTTPException):
                    raise ProviderError(f"The embedding server at {self.url} can't be reached ({reason}).") from error
                sleep(pauses.pop(0))
            except ValueError as error:
                raise ProviderError(f"The embedding server at {self.url} did not answer in JSON.") from error

    def _pause_after(self, error: HTTPError, pauses: list[float]) -> float:
        """How long to wait before trying again. Raises if that is no use."""
        try:
            text = error.read(4096).decode(errors="replace")
        except (OSError, HTTPException):
            text = ""
        if pauses and (error.code in _TRANSIENT or error.code >= 500) and "insufficient_quota" not in text:
            pause = _seconds(error.headers.get("Retry-After", ""), pauses.pop(0))
            if pause <= _LONGEST_PAUSE:
                return pause
        reason = _message_in(text) or error.reason
        reason = " ".join((reason.replace(self._key, "***") if self._key else reason).split())[:200].rstrip(".")
        failure = Rejected if error.code in (400, 413, 422) else ProviderError
        raise failure(f"The embedding server at {self.url} answered {error.code}: {reason}.") from error


def _seconds(retry_after: str, otherwise: float) -> float:
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        date = parsedate_tz(retry_after)
        return max(0.0, mktime_tz(date) - time()) if date else otherwise


def _message_in(text: str) -> str:
    try:
        error = json.loads(text)["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, TypeError):
        return text
