"""What stands between the network and the routes: who may ask, how much, and what is logged."""

from __future__ import annotations

import asyncio
import ipaddress
import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from traceback import format_tb
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from genelink.server.limits import Limits, Refusal, busy, too_large

_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"content-security-policy", b"frame-ancestors 'none'"),  # each page holds the rest
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]
_log = logging.getLogger(__name__)


def json_response(content: object, status: int = 200) -> Response:
    """In ASCII, which also carries the lone surrogates that UTF-8 can't."""
    headers = {"Retry-After": "1"} if status == 503 else None
    return Response(json.dumps(content), status, headers, "application/json")


class Guard:
    """Reads a request's body, within the limits, before the application sees it."""

    def __init__(self, app: ASGIApp, limits: Limits, hosts: Iterable[str]) -> None:
        self._app, self._limits = app, limits
        self._hosts = {"localhost", *(_host_name(host) for host in hosts)}
        self._in_progress = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            await self._admit(scope, receive, send_with_headers)
        except ClientDisconnect:
            pass
        except Refusal as refusal:
            response = json_response({"detail": refusal.detail}, refusal.status)
            await response(scope, receive, send_with_headers)
        except Exception as error:
            # An error's message may quote the text, so only its kind and place are logged.
            place = getattr(error, "worker_frames", None) or format_tb(error.__traceback__)
            _log.error("A request failed with %s.\n%s", type(error).__name__, "".join(place))
            response = json_response({"detail": "genelink failed. Its log says where."}, 500)
            await response(scope, receive, send_with_headers)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        self._check_host(headers.get("host", "localhost"))
        _check_site(scope["path"], headers)
        if scope["method"] != "POST" and scope["path"] != "/link":  # these take no time
            await self._app(scope, receive, send)
            return
        if self._in_progress >= self._limits.requests:
            raise busy(f"{self._limits.requests} requests")
        self._in_progress += 1
        try:
            body = await self._read_body(headers, receive)
            unread = [{"type": "http.request", "body": body}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await self._app(scope, replay, send)
        finally:
            self._in_progress -= 1

    def _check_host(self, host: str) -> None:
        """Another site may point its own name at this machine, but not localhost or an address."""
        name = _host_name(host)
        if name in self._hosts or name.endswith(".localhost"):
            return
        try:
            ipaddress.ip_address(name)
        except ValueError:
            raise Refusal(
                403, f"The server doesn't answer to {name!r}. Allow the name with --allow-host."
            ) from None

    async def _read_body(self, headers: Headers, receive: Receive) -> bytes:
        limit = self._limits.body_bytes
        chunks, size, more = [], 0, int(headers.get("content-length", 0)) <= limit
        try:
            async with asyncio.timeout(self._limits.body_seconds):
                while more and size <= limit:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise ClientDisconnect
                    chunks.append(message.get("body", b""))
                    size, more = size + len(chunks[-1]), message.get("more_body", False)
        except TimeoutError:
            seconds = self._limits.body_seconds
            raise Refusal(408, f"The request's body took over {seconds:g} s to arrive.") from None
        if not chunks or size > limit:
            raise too_large(f"The request is over {limit:,} bytes")
        return b"".join(chunks)


def _check_site(path: str, headers: Headers) -> None:
    """Browsers say where a request comes from. Another site may only link to the pages."""
    if site := headers.get("sec-fetch-site"):
        allowed = site in ("same-origin", "none") or path in ("/", "/docs")
    else:
        origin = headers.get("origin")
        allowed = origin is None or origin.partition("://")[2] == headers.get("host")
    if not allowed:
        raise Refusal(403, "Requests from another site's pages are refused.")


def _host_name(host: str) -> str:
    with suppress(ValueError):
        return (urlsplit(f"//{host}").hostname or host).rstrip(".")
    return host
