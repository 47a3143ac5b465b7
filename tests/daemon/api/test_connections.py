import base64
import json
import socket
from contextlib import ExitStack

import numpy as np
import pytest

from showtell.daemon.api.connection import MOST_CONNECTIONS
from showtell.learner import media


def connect(daemon):
    client = socket.socket(socket.AF_UNIX)
    client.connect(str(daemon.socket))
    client.settimeout(20)
    return client


def post(client, path, body):
    client.sendall(f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
    with client.makefile("rb") as reply:
        head = b"".join(iter(reply.readline, b"\r\n"))
        return json.loads(reply.read(int(head.partition(b"content-length:")[2].split()[0])))


def test_endless_headers_are_cut_off(plain):
    with connect(plain) as client, pytest.raises(ConnectionError):
        client.sendall(b"GET /v1/status HTTP/1.1\r\nHost: x\r\nX: " + b"a" * 4 * 2**20)


def test_idle_connections_make_way_for_stop(plain):
    with ExitStack() as idle:
        first, *_ = [idle.enter_context(connect(plain)) for _ in range(MOST_CONNECTIONS)]
        assert plain.client.stop()["halted"]
        assert first.recv(1) == b""


def test_a_client_that_sends_it_all_reads_the_refusal_and_keeps_its_connection(plain):
    with connect(plain) as client:
        assert post(client, "/v1/ask", bytes(49 * 2**20))["error"]["code"] == "too_large"
        assert post(client, "/v1/stop", b"")["halted"]


def test_only_files_may_be_large_however_their_base64_is_written(plain):
    noise = media.png(np.random.default_rng(0).integers(0, 255, (200, 200, 3), np.uint8))
    text = json.dumps({"name": "🍵", "image": base64.encodebytes(noise).decode()}, ensure_ascii=False, indent=2)
    with connect(plain) as client:
        escaped = text.replace("/", "\\/").replace("+", "\\u002B")  # as PHP and .NET write them
        assert post(client, "/v1/teach", escaped.encode())["word"]["name"] == "🍵"
        assert post(client, "/v1/ask", json.dumps({"at": [{}] * 10**5}).encode())["error"]["code"] == "too_large"
