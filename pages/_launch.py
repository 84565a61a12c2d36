"""The `lsqlab` command. It stands apart from app.py so that a verb never imports Streamlit."""

import sys
from pathlib import Path

from engine import cli

_CLASSROOM = "--classroom"
# Streamlit's welcome message would ask an outside service for this machine's public address.
_OPEN = ["--server.address=0.0.0.0", "--server.allowedHosts=*", "--logger.hideWelcomeMessage=true"]


def main() -> int:
    arguments = sys.argv[1:]
    if arguments and (not arguments[0].startswith("--") or arguments[0] == "--help"):
        return cli.main(arguments)

    from streamlit.web.cli import main as streamlit

    if _CLASSROOM in arguments:
        arguments = _OPEN + [argument for argument in arguments if argument != _CLASSROOM]
    streamlit(["run", str(Path(__file__).parents[1] / "app.py"), *arguments], prog_name="lsqlab")
    return 0
