"""The console through OpenSSH's `ssh -L`, from a port with another number."""

import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support.browsers import launched, press, serving, visiting

SSHD = Path("/usr/sbin/sshd")


@contextmanager
def tunnel(folder, port):
    """Gives the near port. The server is the client's own child, on a pipe."""
    if os.getuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    (folder / "known").write_text(f"robot {(folder / 'host.pub').read_text()}")
    with socket.create_server(("127.0.0.1", 0)) as free:
        near = free.getsockname()[1]
    server = f"{SSHD} -i -f /dev/null -h {folder}/host -o AuthorizedKeysFile={folder}/user.pub -o StrictModes=no"
    options = f"-oProxyCommand={server}", f"-oUserKnownHostsFile={folder}/known", "-oExitOnForwardFailure=yes"
    command = ["ssh", "-F", "none", "-i", folder / "user", *options, "-L", f"{near}:127.0.0.1:{port}", "robot"]
    with subprocess.Popen([*command, "echo up; cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as ssh:
        try:
            assert ssh.stdout.readline() == b"up\n"
            yield near
        finally:
            ssh.terminate()


@pytest.mark.skipif(not SSHD.exists(), reason="no openssh-server; installing it would open a port")
def test_teaching_and_stopping_work_through_a_tunnel(plain, tmp_path):
    plain.client.mock("place", thing="cup")
    with (
        serving("--socket", plain.socket, "console") as link,
        tunnel(tmp_path, urlsplit(link).port) as port,
        launched() as browser,
        visiting(browser, f"http://localhost:{port}{urlsplit(link).path}") as page,
    ):
        page.locator("#tags button").click()
        page.keyboard.type("cup\n")
        expect(page.locator(".word h3")).to_have_text("cup")  # which the page learns of by an event
        press(page, "Stop arm")
        expect(page.locator("#recovery")).to_be_visible()
    assert plain.client.status()["arm"]["halted"]
