"""Downloading from a server on loopback, with the hub's real client."""

import io
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from safetensors.numpy import save

from showtell.learner.encoders.dinov2 import DINOV2
from showtell.learner.errors import Refused
from showtell.tools import checkpoints

SHAPES = {"a.1": (30, 20), "text.1": (900, 900), "vision.1": (7,), "vision.2": (50, 40)}
TENSORS = {name: np.random.default_rng(0).random(shape, np.float32) for name, shape in SHAPES.items()}
FILE, USED = save(TENSORS, {"format": "pt"}), ("a.", "vision.")
SOUND = checkpoints.Weights(lambda start, end: FILE[start:end], USED, io.BytesIO())
ENCODER = replace(DINOV2, tensors=USED, sha256=SOUND.sha256())


class Ranges(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        body = hub.file[first : last + 1] if hub.status == 206 else hub.file[:99]
        hub.sent += len(body)
        self.send_response(hub.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setattr(checkpoints, "PIECE_BYTES", 3000)
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    with HTTPServer(("127.0.0.1", 0), Ranges) as server:
        server.file, server.status, server.sent = FILE, 206, 0
        url = f"http://127.0.0.1:{server.server_port}/"
        server.download = lambda: checkpoints.download_weights(ENCODER, url, io.BytesIO())
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_only_the_tensors_that_are_used_are_fetched(hub):
    weights = hub.download()
    assert sorted(weights) == ["a.1", "vision.1", "vision.2"]
    assert all(np.array_equal(weights[name], TENSORS[name]) for name in weights)
    assert hub.sent == len(FILE) - TENSORS["text.1"].nbytes


@pytest.mark.parametrize(
    ("file", "status", "saying"),
    [
        (FILE[:-1] + b"x", 206, "wrong checksum"),
        (FILE[:-9], 206, "wrong checksum"),
        (FILE.replace(b"[50,40]", b"[40,50]"), 206, "wrong checksum"),
        (b"<html>Sign in to this network", 206, "damaged header"),
        (FILE, 200, "only whole files.*hf download"),
        (FILE, 404, "cannot download.*copy its folder"),
    ],
    ids=["a byte", "cut short", "a shape", "a portal", "no ranges", "gone"],
)
def test_a_bad_download_is_refused_with_the_cure(hub, file, status, saying):
    hub.file, hub.status = file, status
    with pytest.raises(Refused, match=saying):
        hub.download()
