"""What the web server does around the pages: warming up, and keeping traffic on the machine."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from pages.parts.runtime import classroom, jobs, warm_up

MAX_UPLOADED_MEGABYTES = 500
# Even if users' text did reach Markdown, the browser would fetch nothing from elsewhere.
_CONTENT_POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'"

_log = logging.getLogger("lsqlab")


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 0  # or uploads over 1 MB would pass through a file on disk
    warm_up.start()
    classroom.announce()
    yield
    jobs.stop_all()


class Guard:
    """Middleware: no traffic to or from other sites, and no more uploads than memory can hold."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _CONTENT_POLICY
            await send(message)

        # Streamlit would judge a foreign origin by asking an outside service for our address.
        if scope["type"] == "websocket" and _is_foreign(Headers(scope=scope)):
            _log.warning(
                "Refused a page from %a. If that is this lab's address behind a proxy, start "
                "lsqlab with --public-url and that address.",
                Headers(scope=scope)["origin"],
            )
            await send({"type": "websocket.close", "code": 1008})
        elif scope.get("method") == "PUT" and _overfills_uploads(Headers(scope=scope)):
            refusal = (
                f"The lab holds at most {MAX_UPLOADED_MEGABYTES} MB of uploads from all its "
                "visitors, and this file would pass that. Remove some files, or try again later."
            )
            await PlainTextResponse(refusal, 413)(scope, receive, send)
        else:
            if scope.get("method") == "PUT":
                jobs.make_room(int(Headers(scope=scope).get("content-length", 0)))
            await self.app(scope, receive, send_with_policy)


def _overfills_uploads(headers: Headers) -> bool:
    """Streamlit limits each file, but not how many it holds in memory."""
    uploads = cast(MemoryUploadedFileManager, runtime.get_instance().uploaded_file_mgr)
    held = sum(stat.byte_length for family in uploads.get_stats().values() for stat in family)
    return held + int(headers.get("content-length", 0)) > MAX_UPLOADED_MEGABYTES * 10**6


def _is_foreign(headers: Headers) -> bool:
    origin, host = headers.get("origin"), headers.get("host", "")
    if origin is None or origin in st.get_option("server.corsAllowedOrigins"):
        return False
    # Streamlit refuses a host that is not listed too, but would not say why.
    allowed, name = st.get_option("server.allowedHosts"), urlsplit(f"//{host}").hostname
    return urlsplit(origin).netloc != host or not ("*" in allowed or name in allowed)
