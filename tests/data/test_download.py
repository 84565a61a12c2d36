"""Downloads, against a server of the test's own on loopback."""

import errno
import hashlib
import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from engine import InputError
from engine.cli import main
from engine.data.digit_sets import download as downloading
from engine.data.digit_sets.download import download
from engine.data.digit_sets.hoda import read_cdb
from engine.data.digit_sets.sources import SOURCES, PublishedFile, Source

CONTENT = {"first": b"a" * 100_000, "second": b"b" * 200_000}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.requested.append(name)
        fault = self.server.fault if name == "second" else None
        body = CONTENT[name]
        if fault == "missing":
            self.send_error(404)
        elif fault == "endless":
            self.send_response(200)
            self.end_headers()
            with suppress(OSError):
                while True:
                    self.wfile.write(body)
        elif fault == "silent":
            time.sleep(1.5)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write({"cut": body[:5000], "altered": body.upper()}.get(fault, body))

    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.requested = None, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        train, test = (
            PublishedFile(
                name,
                f"http://127.0.0.1:{server.server_port}/{name}",
                f"sha256:{hashlib.sha256(body).hexdigest()}",
                len(body),
            )
            for name, body in CONTENT.items()
        )
        source = Source("hoda", "terms", {"train": (train,), "test": (test,)}, read_cdb)
        monkeypatch.setitem(SOURCES, "hoda", source)
        monkeypatch.setenv("LSQLAB_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_files_arrive_with_rising_progress(server, tmp_path):
    shares = []
    folder = download("hoda", lambda share, message: shares.append(share))
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == CONTENT
    assert list(tmp_path.iterdir()) == [folder]
    assert shares == sorted(shares) and len(set(shares)) > 5 and shares[-1] == 1


def test_a_file_of_the_users_is_neither_fetched_nor_replaced(server, tmp_path):
    (tmp_path / "hoda").mkdir()
    (tmp_path / "hoda/first").write_bytes(b"mine")
    download("hoda")
    download("hoda")
    assert server.requested == ["second"]
    assert (tmp_path / "hoda/first").read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("missing", "status 404"),
        ("cut", "broke off"),
        ("altered", "not the published file"),
        ("endless", "not the published file"),
        ("silent", "took too long"),
    ],
)
def test_a_failure_leaves_nothing_and_says_what_to_do(server, tmp_path, monkeypatch, fault, cause):
    monkeypatch.setattr(downloading, "READ_TIMEOUT_SECONDS", 1.0)
    server.fault = fault
    with pytest.raises(InputError, match=cause) as refusal:
        download("hoda")
    first, second = (file.url for file in SOURCES["hoda"].published)
    assert str(refusal.value).endswith(f"in {tmp_path / 'hoda'}: {first} {second}")
    assert not list(tmp_path.iterdir())


@pytest.fixture
def https(server, monkeypatch):
    """The same addresses, but with https, which the server does not speak as it stands."""
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    for file in SOURCES["hoda"].published:
        object.__setattr__(file, "url", file.url.replace("http:", "https:"))


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_an_untrusted_certificate_is_named_and_the_remedy_works(
    server, https, tmp_path, monkeypatch
):
    request = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out own.pem -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")

    def accept_securely():
        connection, address = server.socket.accept()
        return context.wrap_socket(connection, server_side=True), address

    server.get_request = accept_securely
    with pytest.raises(
        InputError, match=r"certificate is not trusted.*https://127.0.0.1:\d+/first"
    ):
        download("hoda")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "own.pem"))
    assert (download("hoda") / "second").read_bytes() == CONTENT["second"]


def test_a_failed_handshake_is_not_blamed_on_the_certificate(server, https):
    server.finish_request = lambda connection, _: (
        connection.recv(9999),
        connection.send(b"x" * 99),
    )
    with pytest.raises(InputError, match="No secure connection"):
        download("hoda")


def test_a_missing_certificate_file_is_not_blamed_on_the_folder(https, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "absent.pem"))
    with pytest.raises(InputError, match="certificate file is missing"):
        download("hoda")


@pytest.mark.parametrize("fault", ["refuses", "is down", "has no host"])
def test_a_failing_proxy_is_named_without_its_password(server, https, monkeypatch, fault):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = server.server_port if fault == "refuses" else deaf.getsockname()[1]
        host = "" if fault == "has no host" else "127.0.0.1"
        monkeypatch.setenv("https_proxy", f"http://name:secret@{host}:{port}")
        with pytest.raises(InputError, match=r"The proxy .*https://127.0.0.1:\d+/first") as refusal:
            download("hoda")
    assert "secret" not in str(refusal.value)


def test_files_take_the_permissions_of_any_new_file(server, tmp_path):
    previous = os.umask(0o027)
    try:
        (tmp_path / "usual").touch()
        modes = {path.stat().st_mode for path in download("hoda").iterdir()}
    finally:
        os.umask(previous)
    assert modes == {(tmp_path / "usual").stat().st_mode}


def test_a_full_disk_is_named_and_left_as_it_was(server, tmp_path, monkeypatch):
    def fill(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(InputError, match=r"cannot be written \(No space"):
        download("hoda")
    assert not list(tmp_path.iterdir())


def test_a_download_that_drags_on_is_ended(server, monkeypatch):
    monkeypatch.setattr(downloading, "TOTAL_TIMEOUT_SECONDS", -1)
    with pytest.raises(InputError, match="took too long"):
        download("hoda")


def test_a_stopped_download_leaves_nothing(server, tmp_path):
    def stop_halfway(share, message):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        download("hoda", stop_halfway)
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_made_is_named(server, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LSQLAB_DATA", str(tmp_path / "file/data"))
    with pytest.raises(InputError, match="cannot be written"):
        download("hoda")
    assert not server.requested


def test_command_line(server, tmp_path, capsys):
    server.fault = "missing"
    assert main(["download", "hoda"]) == 2
    assert capsys.readouterr().err.count("\n") == 1
    server.fault = None
    assert main(["download", "hoda", "--json"]) == 0
    output = capsys.readouterr()
    assert json.loads(output.out)["folder"] == str(tmp_path / "hoda") and not output.err


def test_generated_sets_cannot_be_downloaded():
    with pytest.raises(InputError, match="one of hoda, mnist"):
        download("generated-persian")


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_pinned_checksums_match_the_real_test_files(real_data, source):
    for file, path in zip(source.files["test"], source.paths("test"), strict=True):
        algorithm, expected = file.checksum.split(":")
        assert hashlib.new(algorithm, path.read_bytes()).hexdigest() == expected
        assert path.stat().st_size == file.size
