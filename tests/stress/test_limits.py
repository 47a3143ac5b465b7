"""Input past a limit is refused from its header, under a cap on the daemon's memory and processor time."""

import io
import resource
import socket
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
import soundfile

from showtell.tools.bench.timing import megabytes
from support.daemons import lexicon, refused, swatch


@pytest.fixture
def capped(plain):
    plain.client.teach("cup", image=swatch(1))
    pid = plain.process.pid
    used = sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) // 100
    resource.prlimit(pid, resource.RLIMIT_DATA, (int(megabytes(pid, "VmData") + 200) * 2**20,) * 2)
    resource.prlimit(pid, resource.RLIMIT_CPU, (used + 4,) * 2)
    yield plain
    assert len(lexicon(plain.client)) == 1


@pytest.mark.parametrize(("side", "saying"), [(10_000, "100 megapixels, and only 77 fit"), (60_000, "210 megapixels")])
def test_too_many_pixels(capped, side, saying):
    header = b"IHDR" + struct.pack(">II", side, side) + swatch(1)[24:29]
    with refused("too_large", saying):
        capped.client.ask(image=swatch(1)[:12] + header + struct.pack(">I", zlib.crc32(header)) + swatch(1)[33:])


def test_too_many_seconds(capped):
    with soundfile.SoundFile(file := io.BytesIO(), "w", 8000, 1, format="FLAC") as hour:
        hour.buffer_write(bytes(2 * 8000 * 3600), "int16")
    with refused("too_large", "60 s"):
        capped.client.hear(file.getvalue())


def test_too_long_a_name(capped):
    with refused("bad_name", "at most 100"):
        capped.client.teach("x" * 10**4, image=swatch(2))


@pytest.mark.parametrize(("path", "size"), [("teach", 49 * 2**20), ("import", 9 * 2**30)])
def test_too_large_a_request(capped, path, size):
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(capped.socket))
        client.sendall(f"POST /v1/{path} HTTP/1.1\r\nHost: x\r\nContent-Length: {size}\r\n\r\n".encode())
        assert client.recv(99).startswith(b"HTTP/1.1 413")


def test_too_many_entries_or_too_much_unpacked(capped, tmp_path):
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as archive:
        archive.writestr("a", b"")
        archive.filelist *= 200_001
    with zipfile.ZipFile(tmp_path / "large.zip", "w") as archive:
        archive.writestr("showtell.json", b"{}")
        archive.filelist[0].file_size = 9 * 2**30
    for name, saying in (("many", "200000 entries"), ("large", "8 GB")):
        with refused("too_large", saying):
            capped.client.import_(tmp_path / f"{name}.zip")
