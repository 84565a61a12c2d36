"""Our script and style sheet, put into Streamlit's page so that they are there before it starts."""

from importlib.resources import files

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.parts import ui

# The page must come whole and uncompressed, and never from a cache of the bare one.
_DROPPED = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")
_SCRIPTS = ("locale", "router", "figures", "handout", "toolbar", "uploads")


class WithShell:
    """Middleware that ends the page with shell.css and the scripts of `ui/page/`, in one scope."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        scripts = (files(ui) / "page" / f"{name}.js" for name in _SCRIPTS)
        script = b"\n".join(path.read_bytes() for path in scripts)
        style = (files(ui) / "shell.css").read_bytes()
        self._shell = b"<script>(() => {%b})();</script><style>%b</style>" % (script, style)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "text/html" not in Headers(scope=scope).get(
            "accept", ""
        ):
            await self.app(scope, receive, send)
            return
        is_page = False

        async def send_with_shell(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_download = "content-disposition" in headers
                is_page = (
                    headers.get("content-type", "").startswith("text/html") and not is_download
                )
                if is_page:
                    del headers["content-length"]
            elif is_page and not message.get("more_body"):
                message["body"] = message.get("body", b"") + self._shell
            await send(message)

        headers = [header for header in scope["headers"] if header[0] not in _DROPPED]
        await self.app({**scope, "headers": headers}, receive, send_with_shell)
