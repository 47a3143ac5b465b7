"""The daemon rests at up to 750 MB, and must stay under 1200 whatever it is sent."""

import io
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import soundfile
from PIL import Image

from showtell.tools.bench.timing import megabytes
from showtell.tools.client import ShowtellError
from support import scale
from support.daemons import plain_daemon, swatch

ROOM_MB = 1200 - 750


def saved(size, kind, **options):
    picture = Image.new("RGB", size, "white")
    picture.paste("red", [length * quarter // 4 for quarter in (1, 3) for length in size])
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.long
def test_any_mix_of_large_requests_is_answered_or_refused_within_the_memory():
    soundfile.write(sound := io.BytesIO(), np.zeros((60 * 8000, 32), "i2"), 8000, format="WAV")
    soundfile.write(packed := io.BytesIO(), np.zeros((60 * 48_000, 8), "i2"), 48_000, format="FLAC")
    pictures = [
        saved((8000, 8000), "WEBP", lossless=True, method=0, quality=0),
        saved((4400, 4400), "WEBP", lossless=True, method=0, quality=0),
        saved((9248, 8200), "PNG", compress_level=2),  # at level 1 the file itself takes 2 MB of the room
        saved((9248, 6936), "JPEG", progressive=True),
        saved((4000, 3000), "BMP"),
        saved((1600, 1200), "BMP"),
    ]
    with plain_daemon() as daemon:
        robot, pid = daemon.client, daemon.process.pid
        robot.teach("cup", image=swatch(1))
        resting = megabytes(pid)
        requests = [
            *(partial(robot.ask, image=picture) for picture in pictures),
            *(partial(robot.hear, file.getvalue()) for file in (sound, packed)),
            partial(robot.post, "/v1/ask", at=[{}] * 10**6),
            partial(robot.teach, "🍵" + "x" * 40 * 2**20, image=swatch(1)),
        ]

        def outcome(request):
            try:
                return request() and "answered"
            except ShowtellError as error:
                return error.code

        assert [outcome(request) for request in requests[:6]] == ["too_large", *["answered"] * 5]
        with ThreadPoolExecutor(8) as pool:
            outcomes = Counter(pool.map(outcome, random.Random(0).choices(requests, k=scale(10, 300))))
        assert outcome(requests[2]) == "answered" and "Traceback" not in daemon.log()
        rise = megabytes(pid, "VmHWM") - resting
        print(f"\n{rise:.0f} MB over the {resting:.0f} at rest: {dict(outcomes)}")
        assert outcomes.keys() <= {"answered", "busy", "too_large", "silence"} and rise < ROOM_MB
