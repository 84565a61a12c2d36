"""The address at which other computers reach this server, when it is open to them."""

import io
import socket
from functools import cache

import segno
import streamlit as st

_EVERY_INTERFACE = ("0.0.0.0", "::")
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


@cache
def address() -> str | None:
    """None if the server listens on this computer only, or the computer is on no network."""
    path = f"/{st.get_option('server.baseUrlPath')}".rstrip("/")
    if proxied := st.get_option("server.corsAllowedOrigins"):
        return f"{proxied[0]}{path}"
    listening = st.get_option("server.address")
    host = _own_address() if listening in _EVERY_INTERFACE else listening
    if not host or host in _LOOPBACK:
        return None
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{host}:{st.get_option('server.port')}{path}"


def announce() -> None:
    """Print the address and its QR code."""
    if url := address():
        code = io.StringIO()
        segno.make_qr(url).terminal(code, border=2)
        print(f"\nThe lab is open, with no password, at {url}\n", flush=True)
        print(code.getvalue(), flush=True)
    elif st.get_option("server.address") in _EVERY_INTERFACE:
        print("This computer is on no network, so only it can open the lab.", flush=True)


@cache
def qr_code(url: str) -> str:
    """As the source of an image."""
    return segno.make_qr(url).svg_data_uri(border=2, light="white", omitsize=True)


def _own_address() -> str | None:
    """The host's name often resolves to loopback, or not at all on a student's phone."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # This sends nothing. It asks which interface leads to an address that nobody has.
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return None
        return str(probe.getsockname()[0])
