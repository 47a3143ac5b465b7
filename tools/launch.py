"""Starting a private daemon, for the demo, a laptop, the benchmarks and the tests."""

import json
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .client import Client, ShowtellError


class PrivateDaemon:
    """A real `showtell serve` in a child process. Use it in a `with` block, or call `start` and `close`."""

    def __init__(self, state: Path | None = None, mock: bool = True, socket: Path | None = None, **config: Any) -> None:
        """`config` holds keys of the config file. Without `state`, the lessons go when the daemon is closed."""
        self._scratch = tempfile.TemporaryDirectory(prefix="showtell-")
        self.folder = Path(self._scratch.name)
        self.state = state or self.folder / "state"
        self.socket = socket or self.folder / "socket"
        self.config_file = self.folder / "config.yaml"
        self.log_file = self.folder / "log"
        self.log_file.touch()
        self.client = Client(self.socket)
        self.process: subprocess.Popen[bytes] | None = None
        self._mock = mock
        self._config: dict[str, Any] = {}
        self.configure(**config)

    def __enter__(self) -> PrivateDaemon:
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_: object) -> None:
        self.close()

    def configure(self, **config: Any) -> None:
        self._config |= config
        self.config_file.write_text(json.dumps(self._config, default=str, ensure_ascii=False), encoding="utf-8")

    def command(self) -> list[str]:
        places = ["--config", self.config_file, "--state", self.state, "--socket", self.socket]
        return [sys.executable, "-m", "showtell.tools.cli", "serve", *map(str, places), *["--mock"] * self._mock]

    def start(
        self, wait: bool = True, under: Sequence[str] = (), env: Mapping[str, str] | None = None
    ) -> PrivateDaemon:
        """`under` is a command to run it with, such as strace."""
        self.process = self.spawn(under, env)
        while wait:
            try:
                self.client.wait(0.5)
                break
            except ShowtellError as error:
                if self.process.poll() is not None:
                    raise ShowtellError("no_daemon", f"the daemon did not start:\n{self.log()}") from None
                if error.code not in ("no_daemon", "starting", "rebuilding"):
                    raise
        return self

    def spawn(self, under: Sequence[str], env: Mapping[str, str] | None) -> subprocess.Popen[bytes]:
        with self.log_file.open("ab") as log:
            command = [*under, *self.command()]
            return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=env, cwd=self.folder)

    def stop(self, number: int = signal.SIGTERM) -> int | None:
        """End it, and give its exit code."""
        if self.process is None:
            return None
        self.process.send_signal(number)
        try:
            return self.process.wait(120)
        finally:
            self.process.kill()

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def close(self) -> None:
        self.stop()
        self._scratch.cleanup()

    def log(self) -> str:
        return self.log_file.read_text(errors="replace")
