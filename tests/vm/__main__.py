"""Boots real systemd in QEMU, and runs guest.sh there. It needs root. Usage: python -m vm WORK"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from showtell.hal.mock.voices import recording_path
from showtell.learner import media
from support.daemons import photo
from support.feetech import FakeFeetech

HERE = Path(__file__).parent
RELEASE = "e3944e3"  # 0.1.0, which runs on Debian's own Python
UNIT = """[Unit]
After=multi-user.target
SuccessAction=poweroff-force
FailureAction=poweroff-force
[Service]
Type=oneshot
ExecStart=/bin/sh /kit/test/guest.sh
StandardOutput=tty
StandardError=tty
TTYPath=/dev/ttyS0
"""
CONFIG = """threads: 1
camera: {device: /dev/video0, width: 320, height: 180, fps: 5}
microphone: {driver: none}
speaker: {device: QEMU}
arm: {driver: feetech, port: /dev/ttyUSB0, lerobot_calibration: /etc/showtell/arm.json}
"""


def run(*command):
    subprocess.run(list(map(str, command)), check=True)


def prepare_release(kit):
    if not (kit / "install.sh").exists():
        shutil.rmtree(kit, ignore_errors=True)
        with tempfile.TemporaryDirectory() as source:
            run("git", "-C", HERE.parents[1], "archive", "--output", f"{source}/release.tar", RELEASE)
            run("tar", "-xf", f"{source}/release.tar", "-C", source)
            run(f"{source}/deploy/install.sh", "--prepare", kit)


def build_disk(work, arm):
    root, disk = work / "root", work / "disk.img"
    run(HERE / "base.sh", root)
    prepare_release(root / "released")
    shutil.rmtree(root / "kit", ignore_errors=True)
    run(HERE.parents[1] / "deploy/install.sh", "--prepare", root / "kit")
    (test := root / "kit/test").mkdir()
    shutil.copy(HERE / "guest.sh", test)
    shutil.copy(HERE / "camera.py", test)
    shutil.copy(arm.calibration, test / "arm.json")
    shutil.copy(recording_path("cup", 0), test / "cup.ogg")
    (test / "cup.png").write_bytes(photo("cup"))
    (test / "cup.jpg").write_bytes(media.jpeg(media.read_picture(photo("cup"))[0]))
    (test / "config.yaml").write_text(CONFIG)
    (root / "etc/systemd/system/trial.service").write_text(UNIT)
    disk.unlink(missing_ok=True)
    run("mke2fs", "-q", "-t", "ext4", "-d", root, disk, "8G")
    return root, disk


def main(work):
    work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        arm = FakeFeetech(Path(folder))
        root, disk = build_disk(work, arm)
        options = f"""-cpu max -m 2048 -nic none -display none -monitor none -no-reboot -serial stdio
            -kernel {next(root.glob("boot/vmlinuz-*"))} -initrd {next(root.glob("boot/initrd.img-*"))}
            -drive file={disk},format=raw,if=virtio,cache=unsafe -device qemu-xhci
            -chardev serial,id=arm,path={arm.path.readlink()} -device usb-serial,chardev=arm,always-plugged=on
            -audiodev none,id=a -device usb-audio,audiodev=a -accel {os.environ.get("ACCEL", "tcg")}"""
        kernel = (
            "root=/dev/vda rw console=ttyS0 quiet systemd.wants=trial.service systemd.mask=serial-getty@ttyS0.service"
        )
        command = ["timeout", "5400", "qemu-system-x86_64", *options.split(), "-append", kernel]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as machine:
            lines = [print(line, end="", flush=True) or line.strip() for line in machine.stdout]
        print(f"Goals sent to the arm: {len(arm.goals)}")
        return 0 if "VERDICT 0" in lines and not arm.goals else 1


sys.exit(main(Path(sys.argv[1]).absolute()))
