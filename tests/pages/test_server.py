import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from pages.parts.runtime import server


def test_a_large_upload_never_reaches_the_disk(monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("spooled to disk"))
    monkeypatch.setattr(server.warm_up, "start", tuple)
    monkeypatch.setattr(server.jobs, "stop_all", tuple)

    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="a"\r\n\r\n'
        yield bytes(5_000_000) + b"\r\n--x--\r\n"

    async def receive():
        headers = Headers({"Content-Type": "multipart/form-data; boundary=x"})
        async with server.lifespan(None):
            return await MultiPartParser(headers, body()).parse()

    with ThreadPoolExecutor(1) as pool:  # Playwright may hold this thread's event loop
        form = pool.submit(asyncio.run, receive()).result()
    assert form["f"].size == 5_000_000
