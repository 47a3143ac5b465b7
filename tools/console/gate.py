"""Who may use the console: its own page, on a loopback name, under the secret token."""

import re
import secrets

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, as `ssh -L` may forward from another. Any other name could be a stranger's, pointed at this machine.
LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = {
    "content-security-policy": POLICY,
    "cache-control": "no-store",  # a purge cannot reach the browser's cache
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
}


def failure(code: str, message: str, status: int) -> JSONResponse:
    return JSONResponse({"error": {"code": code, "message": message}}, status)


class Gate:
    """The token is the first part of every path. A cookie would also go to every other server on this machine."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()
        self._invitation: tuple[bytes, str] | None = None

    def invite(self, target: str) -> str:
        """A path that redirects to `target` once. Other users can read a link on a browser's command line."""
        path = f"/{secrets.token_urlsafe(24)}"
        self._invitation = path.encode(), target
        return path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                added = [(name.encode(), value.encode()) for name, value in HEADERS.items()]
                message = {**message, "headers": [*message["headers"], *added]}
            await send(message)

        reply = self._intercept(scope)
        if scope["type"] == "websocket" and (reply or not scope["path"].endswith("/link")):
            await send({"type": "websocket.close"})  # which the server answers with 403
        else:
            await (reply or self._app)(scope, receive, send_guarded)

    def _intercept(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not LOOPBACK.fullmatch(host):
            return failure("wrong_host", "the console answers only as localhost; reach it through `ssh -L`", 403)
        # Browsers leave the origin out when a page embeds a picture or a script, but they still say that it is foreign.
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        embedded = foreign and headers.get("sec-fetch-dest") != "document"
        if embedded or headers.get("origin") not in (None, f"http://{host}"):
            return failure("wrong_origin", "other pages may not use the console; open its own link", 403)
        if self._invitation and secrets.compare_digest(scope["raw_path"], self._invitation[0]):
            (_, target), self._invitation = self._invitation, None
            return RedirectResponse(target)
        if not secrets.compare_digest(scope["raw_path"][1:].partition(b"/")[0], self._token):
            return failure("wrong_token", "the token is missing or old; open the link that the console printed", 403)
        return None
