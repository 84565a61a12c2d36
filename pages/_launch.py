"""The `lsqlab` command. It stands apart from app.py so that a verb never imports Streamlit."""

import argparse
import sys
from pathlib import Path
from urllib.parse import urlsplit

from engine import InputError, cli
from engine.cli.terminal import BAD_INPUT, complain

# Streamlit's welcome message would ask an outside service for this machine's public address.
_OPEN = ["--server.address=0.0.0.0", "--server.allowedHosts=*", "--logger.hideWelcomeMessage=true"]
_USUAL_PORTS = {"http": 80, "https": 443}


def main() -> int:
    arguments = sys.argv[1:]
    if arguments and (not arguments[0].startswith("--") or arguments[0] == "--help"):
        return cli.main(arguments)

    from streamlit.web.cli import main as streamlit

    parser = argparse.ArgumentParser("lsqlab", add_help=False, allow_abbrev=False)
    parser.add_argument("--classroom", action="store_true")
    parser.add_argument("--public-url")
    ours, flags = parser.parse_known_args(arguments)
    try:
        flags = _OPEN * ours.classroom + _behind_proxy(ours.public_url) + flags
    except InputError as error:
        complain(error)
        return BAD_INPUT
    streamlit(["run", str(Path(__file__).parents[1] / "app.py"), *flags], prog_name="lsqlab")
    return 0


def _behind_proxy(url: str | None) -> list[str]:
    """Streamlit's flags for accepting pages from `url`."""
    if url is None:
        return []
    parts = urlsplit(url.strip())
    if parts.scheme not in _USUAL_PORTS or not parts.hostname:
        raise InputError(f"'{url}' is not a web address; write it as https://lab.example.org.")
    # As a browser writes an origin.
    origin = f"{parts.scheme}://{parts.netloc.lower()}".removesuffix(
        f":{_USUAL_PORTS[parts.scheme]}"
    )
    return [
        *(f"--server.allowedHosts={host}" for host in ("localhost", "127.0.0.1", parts.hostname)),
        f"--server.corsAllowedOrigins={origin}",
        f"--server.baseUrlPath={parts.path.strip('/')}",
    ]
