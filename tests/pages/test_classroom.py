import socket

import pytest

from pages.parts.runtime import classroom


class OnANetwork:
    """Stands in for a socket on a computer whose address is 198.51.100.7."""

    def __init__(self, *_):
        pass

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def connect(self, _):
        pass

    def getsockname(self):
        return "198.51.100.7", 5555


class OnNoNetwork(OnANetwork):
    def connect(self, _):
        raise OSError("Network is unreachable")


@pytest.mark.parametrize(
    ("listening", "certificate", "network", "printed"),
    [
        ("0.0.0.0", None, OnANetwork, "at http://198.51.100.7:9000\n"),
        ("0.0.0.0", "lab.pem", OnANetwork, "at https://198.51.100.7:9000\n"),
        ("0.0.0.0", None, OnNoNetwork, "on no network"),
        ("127.0.0.1", None, OnANetwork, ""),
    ],
)
def test_the_terminal_gives_the_address_that_others_can_use(
    monkeypatch, capsys, listening, certificate, network, printed
):
    options = {"server.address": listening, "server.port": 9000, "server.sslCertFile": certificate}
    options["server.baseUrlPath"] = ""
    monkeypatch.setattr(classroom.st, "get_option", options.get)
    monkeypatch.setattr(socket, "socket", network)
    monkeypatch.setattr(classroom, "address", classroom.address.__wrapped__)
    classroom.announce()
    output = capsys.readouterr().out
    assert printed in output and bool(output) == bool(printed)
    assert (output.count("\n") > 20) == ("http" in printed)  # the QR code
