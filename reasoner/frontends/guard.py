"""Who may send an HTTP request, and how large and slow it may be."""

import asyncio
import re
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address

from prometheus_client import Counter
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgstore.errors import InputError
from reasoner.frontends.service import Service

MAX_BODY = 1 << 20  # bytes: a query that lists about 30,000 ids
MIN_TOKEN = 16  # characters
PUBLIC = {"/health", "/docs", "/openapi.json"}  # they tell nothing of the graph
MAKE_A_TOKEN = "`openssl rand -hex 24` makes one."
RETRY_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}

_HOST = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<name>[^:\[\]]+))(?::\d+)?")


class _RefusedError(Exception):
    """A status code, a kind and a message."""


def error_response(code: int, kind: str, message: str) -> Response:
    return JSONResponse({"error": kind, "message": message}, code, RETRY_HEADERS.get(code))


def is_loopback(host: str) -> bool:
    """No other name counts, since whoever owns it decides where it leads."""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


def check_access(host: str, token: str | None) -> None:
    if token is None and not is_loopback(host):
        raise InputError(
            f"Other machines could reach {host!r} and read the graph. "
            f"Set REASONER_SERVE_TOKEN to a token that clients must send. {MAKE_A_TOKEN}"
        )
    if token is not None and not re.fullmatch(f"[!-~]{{{MIN_TOKEN},}}", token):
        raise InputError(
            f"REASONER_SERVE_TOKEN must be {MIN_TOKEN} or more ASCII characters, no spaces. {MAKE_A_TOKEN}"
        )


class Guard:
    """In front of every route.

    A web page can make a browser send requests to loopback, even under the page's own host name. `Origin`
    stops the first and `Host` the second. A page has no token, so with one any host name will do.
    """

    def __init__(self, app: ASGIApp, service: Service, token: str | None) -> None:
        self._app, self._seconds, self._token = app, service.seconds, token
        self._refusals = Counter(
            "reasoner_refusals", "Requests that reached no route.", ["reason"], registry=service.metrics
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            self._check(Headers(scope=scope), scope["path"])
            unread = [await self._whole_body(receive)]
        except _RefusedError as refusal:
            code, kind, message = refusal.args
            self._refusals.labels(kind).inc()
            return await error_response(code, kind, message)(scope, receive, send)

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)

    def _check(self, headers: Headers, path: str) -> None:
        host = headers.get("host", "").lower()
        parts = _HOST.fullmatch(host)
        if self._token is None and not (parts and is_loopback(parts["ipv6"] or parts["name"])):
            advice = "Use localhost or 127.0.0.1. Any other name needs REASONER_SERVE_TOKEN on the server."
            raise _RefusedError(421, "host", f"This server does not answer to that host name. {advice}")
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            advice = "Call it from your own server."
            raise _RefusedError(403, "origin", f"Pages of other sites may not call this server. {advice}")
        if self._token is not None and path not in PUBLIC:
            scheme, _, token = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not compare_digest(token.strip().encode(), self._token.encode()):
                raise _RefusedError(401, "token", "Send the server's token as `Authorization: Bearer TOKEN`.")

    async def _whole_body(self, receive: Receive) -> Message:
        body = bytearray()
        try:
            async with asyncio.timeout(self._seconds):
                while (message := await receive())["type"] == "http.request":
                    body += message.get("body", b"")
                    if len(body) > MAX_BODY:
                        raise _RefusedError(413, "size", f"A request may have {MAX_BODY:,} bytes. Split it.")
                    if not message.get("more_body"):
                        return {"type": "http.request", "body": bytes(body)}
        except TimeoutError:
            raise _RefusedError(408, "slow", f"Send the whole request within {self._seconds:g} s.") from None
        return message  # the client has left
