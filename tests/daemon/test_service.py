import os
import shutil
import signal
import socket
import stat
import subprocess
from contextlib import closing

import pytest

from showtell.tools.launch import PrivateDaemon
from support import ROOT
from support.daemons import lexicon, plain_daemon, showtell, swatch
from support.waiting import wait_until


def test_a_live_daemons_socket_and_state_are_not_shared(plain):
    for shared, arguments in (
        ("socket", ["--socket", plain.socket, "--state", plain.folder / "other"]),
        ("state", ["--socket", plain.folder / "other.sock", "--state", plain.state]),
    ):
        second = showtell(plain, "serve", "--mock", *arguments)
        assert second.returncode == 1 and f"choose another --{shared}" in second.stderr
    assert plain.client.status()["state"] == "ready"


def test_the_socket_is_for_its_group_the_state_for_its_user_and_shutdown_is_clean(plain):
    plain.client.teach("cup", image=swatch(1))
    assert stat.S_IMODE(plain.socket.stat().st_mode) == 0o660
    assert plain.stop() == 0 and not plain.socket.exists()
    assert list(plain.state.glob("snapshots/*shutdown.db"))
    assert [path for path in (plain.state, *plain.state.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_a_reload_takes_up_a_good_config_and_survives_a_bad_one(plain):
    plain.client.teach("cup", image=swatch(1))
    before = lexicon(plain.client)
    plain.configure(engine="svdd")
    plain.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "config reloaded" in plain.log())
    assert plain.client.wait()["engine"] == "svdd"
    plain.configure(engin="default")
    plain.process.send_signal(signal.SIGHUP)
    assert "engin" in wait_until(lambda: plain.client.status()["notices"])[0]
    assert lexicon(plain.client) == before


def test_periodic_snapshots_are_taken_only_after_a_change():
    with plain_daemon(snapshots={"every_minutes": 0.001}) as daemon:
        daemon.client.teach("cup", image=swatch(1))
        wait_until(lambda: daemon.client.snapshots()["snapshots"])
        daemon.stop()
        assert [path.stem.rpartition("-")[2] for path in daemon.state.glob("snapshots/*")] == ["periodic"]


def test_systemd_hears_of_readiness_and_the_watchdog_starves_while_the_worker_is_stuck():
    daemon = PrivateDaemon(threads=1, engine="support.stuck:Stuck")
    with closing(daemon), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(daemon.folder / "notify"))
        systemd.settimeout(20)
        env = {"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "400000", "PYTHONPATH": str(ROOT / "tests")}
        daemon.start(env=os.environ | env)
        for expected in (b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"):
            while systemd.recv(999) != expected:
                pass
        with socket.socket(socket.AF_UNIX) as asking:
            daemon.client.mock("place", thing="cup")
            asking.connect(str(daemon.socket))
            asking.sendall(b'POST /v1/teach HTTP/1.1\r\nHost: x\r\nContent-Length: 12\r\n\r\n{"name":"a"}')
            systemd.settimeout(1.5)
            with pytest.raises(TimeoutError):
                for _ in range(200):
                    systemd.recv(999)
            assert daemon.client.status()["state"] == "ready"
        daemon.kill()


def test_under_systemd_a_bad_config_ends_with_the_code_that_is_not_restarted(tmp_path):
    daemon = PrivateDaemon(camra={})
    with closing(daemon):
        daemon.start(wait=False, env=os.environ | {"NOTIFY_SOCKET": str(tmp_path / "none")})
        assert f"RestartPreventExitStatus={daemon.process.wait()}\n" in (ROOT / "deploy/showtell.service").read_text()


def test_the_units_verify_and_are_well_sandboxed(tmp_path):
    unit = (ROOT / "deploy/showtell.service").read_text().replace("/opt/showtell/current/bin/showtell", "/bin/true")
    (tmp_path / "showtell.service").write_text(unit)
    shutil.copy(ROOT / "deploy/showtell.socket", tmp_path)
    for check in ("verify --recursive-errors=no", "security --offline=true --threshold=25"):
        done = subprocess.run(["systemd-analyze", *check.split(), tmp_path / "showtell.service"], capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
