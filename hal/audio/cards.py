"""Noticing that sound devices came or went, without opening any."""

import os
import socket
from pathlib import Path

NODES = Path("/dev/snd")
ALSA_CONFIGS = (Path("/etc/asound.conf"), Path("~/.asoundrc"))


def fingerprint() -> object:
    """Changes when a card is plugged, unplugged or given other permissions, or the sound server starts or stops."""
    return [(node.name, os.access(node, os.R_OK | os.W_OK)) for node in pcm_nodes()], _server_is_up()


def pcm_nodes(kind: str | None = None) -> list[Path]:
    return sorted(NODES.glob({"microphone": "pcm*c", "speaker": "pcm*p", None: "pcm*"}[kind]))


def default_was_chosen() -> bool:
    """Whether a sound server or a person says which card is the default."""
    return _server_is_up() or any(os.access(path.expanduser(), os.F_OK) for path in ALSA_CONFIGS)


def _server_is_up() -> bool:
    """Whether this user's PulseAudio or PipeWire answers. A system service has none."""
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    path = os.environ.get("PULSE_SERVER", f"{runtime}/pulse/native" if runtime else "").removeprefix("unix:")
    if not path.startswith("/") or len(os.fsencode(path)) > 107:
        return False
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        return probe.connect_ex(path) == 0
