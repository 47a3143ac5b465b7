"""Be the robot's camera: push frames to a daemon whose config says `camera.driver: feed`.

  showtell feed rtsp://192.168.1.20/stream       an IP camera, or a phone with a camera app
  showtell feed http://192.168.1.30:8080/video   MJPEG
  showtell feed desk.mp4 --loop
  showtell feed picamera                         a Raspberry Pi's own camera

Other users can read a command line, so give an address that holds a password as $SHOWTELL_FEED.
"""

import argparse
import json
import os
import sys
import time

from ...learner.errors import Refused
from ..client import Client

RETRY_S = 1.0
PATIENCE_S = 10  # for the daemon to take a frame


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="SOURCE", help="an address, a file or picamera; or $SHOWTELL_FEED")
    parser.add_argument("--fps", type=float, default=15, metavar="N", help="send at most this many a second (15)")
    parser.add_argument("--loop", action="store_true", help="play a file again and again")
    parser.add_argument(
        "--latency", type=float, default=0.2, metavar="S", help="how far the camera's picture lags, in seconds (0.2)"
    )


def run(args: argparse.Namespace) -> int:
    if not (address := args.source or os.environ.get("SHOWTELL_FEED", "")):
        args.parser.error("give the source, or set SHOWTELL_FEED")
    if not (1 <= args.fps <= 60 and 0 <= args.latency <= 1):
        args.parser.error("--fps must be from 1 to 60, and --latency from 0 to 1")

    from ..feed.pusher import Pusher
    from ..feed.sources import Lost, Source

    source, robot, told = Source.of(address), Client(args.socket, PATIENCE_S), None
    robot.open("GET", "/v1/status").close()  # it outlasts a daemon that restarts, but there must be one
    with Pusher(robot, source.name, args.fps, _tell) as pusher:
        while True:
            sent, trouble = pusher.sent, "the stream ended"
            try:
                for shot in source.shots(args.fps, args.latency):
                    pusher.offer(shot)
            except Lost as error:
                if not source.live:
                    raise Refused("bad_source", f"cannot play {address}: {error}; give a video file") from None
                trouble = str(error)
            if source.live:
                if trouble != told or pusher.sent > sent:
                    _tell(f"{source.name}: {trouble}; connecting again")
                told = trouble
                time.sleep(RETRY_S)
            elif not args.loop:
                break
    print(json.dumps({"frames": pusher.sent}) if args.json else f"Fed {pusher.sent} frames.")
    return 0 if pusher.sent else 1


def _tell(text: str) -> None:
    print(f"showtell: {text}", file=sys.stderr, flush=True)
