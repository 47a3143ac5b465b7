"""Why a file under /dev cannot be opened."""

import errno
import getpass
import os
from pathlib import Path

from .device import DeviceError


def node_error(path: Path, error: OSError) -> DeviceError:
    if error.errno == errno.EACCES:
        return DeviceError(f"no permission to open {path}", _permission_cure(path))
    if error.errno == errno.EPERM:
        return DeviceError(f"the service's sandbox refuses {path}", sandbox_cure(path))
    if error.errno == errno.EBUSY:
        return DeviceError(f"another program holds {path}", f"stop that program, which `fuser -v {path}` names")
    if error.errno in (errno.ENOENT, errno.ENODEV, errno.ENXIO):
        return DeviceError(f"{path} is not there", "plug it in; `showtell doctor` lists the devices")
    return DeviceError(f"cannot use {path} ({error.strerror})", "`showtell doctor` lists the devices")


def sandbox_cure(path: Path | str) -> str:
    return f'restart it, or else add "DeviceAllow={path} rw" under [Service] with `systemctl edit showtell`'


def require_access(path: Path) -> None:
    """Checks permission without opening the device."""
    if path.exists() and not os.access(path, os.R_OK | os.W_OK):
        raise node_error(path, OSError(errno.EACCES, ""))


def _permission_cure(path: Path) -> str:
    try:
        group, user = path.group(), getpass.getuser()
    except OSError, KeyError:
        return "check the permissions of it and its folder"
    if group == "root":
        return "it belongs to root alone, so give it a group with a udev rule"
    return f'add the user to the group "{group}" with `sudo usermod -aG {group} {user}`, and log in again'
