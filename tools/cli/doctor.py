"""Check the models, the disk and each device, and list the devices with the config lines that choose them.

With a daemon running, its own devices are checked. Without one, they are opened as the config says. Nothing moves.
"""

import argparse
import json
import os
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from ..client import Client, NoDaemon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply

SYSTEM_CONFIG = "/etc/showtell/config.yaml"
CONNECT_S = 8


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", metavar="FILE", help=f"the config to check (with no daemon, the default is {SYSTEM_CONFIG})"
    )


def run(args: argparse.Namespace) -> int:
    from ...hal.inventory import inventory

    robot = Client(args.socket)
    try:
        findings = [_finding("daemon", True, f"listening on {robot.socket}"), *robot.post("/v1/checkup")["findings"]]
        if args.config:
            findings = [each for each in findings if each["check"] != "arm file"] + _from_config(args.config, False)
    except NoDaemon as error:
        findings = [
            _finding("daemon", error.code == "no_daemon", *error.message.split("; ", 1)),
            *_from_config(args.config),
        ]
    arm_in_use = any(finding["check"] == "arm" and finding["detail"] == "ready" for finding in findings)
    found = [asdict(device) for device in ([] if robot.is_mock else inventory(serial=not arm_in_use))]
    print(json.dumps({"findings": findings, "devices": found}) if args.json else _sentences(findings, found))
    return 0 if all(finding["ok"] for finding in findings) else 1


def _finding(check: str, ok: bool, detail: str, cure: str | None = None) -> Reply:
    return {"check": check, "ok": ok, "detail": detail, "cure": cure}


def _from_config(path: str | None, alone: bool = True) -> list[Reply]:
    """Beside a daemon, which has the devices, only the files are judged."""
    from ...daemon.runtime.config import load_config
    from ...daemon.runtime.devices import Devices
    from ...daemon.runtime.events import Events
    from ...daemon.skills.checkup import examine, examine_arm_file
    from ...hal.device import CONNECTING
    from ...hal.links import arm_link
    from ...hal.mock import World
    from ...learner.errors import Refused

    path = path or (SYSTEM_CONFIG if os.access(SYSTEM_CONFIG, os.R_OK) else None)
    try:
        config = load_config(Path(path) if path else None)
    except Refused as error:
        return [_finding("config", False, error.message)]
    sound = _finding("config", True, path or "none, so every key has its default")
    if not alone:
        return [sound, *(finding.model_dump() for finding in examine_arm_file(config))]
    world = World()
    with closing(Devices(config, world, Events())) as devices, closing(arm_link(config.arm, world)) as arm:
        devices.start()
        arm.start()
        deadline = time.monotonic() + CONNECT_S
        while time.monotonic() < deadline and CONNECTING in [s.cause for s in (*devices.states().values(), arm.state)]:
            time.sleep(0.05)
        checks = [finding.model_dump() for finding in examine(config, devices, arm)]
    return [sound, *checks]


def _sentences(findings: list[Reply], found: list[Reply]) -> str:
    lines = []
    for finding in findings:
        lines.append(f"{'ok  ' if finding['ok'] else 'FAIL'}  {finding['check']:11} {finding['detail']}")
        lines += [f"{'':18}{'to change that' if finding['ok'] else 'cure'}: {finding['cure']}"] * bool(finding["cure"])
    for device in found:
        lines += [
            "",
            f"# {device['name']}" + (f": {device['problem']}" if device["problem"] else ""),
            *device["config"],
        ]
    return "\n".join(lines)
