import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import cv2

from support import ROOT

PACKAGES = ("hal", "learner", "daemon", "tools")


def test_the_wheel_holds_every_file_and_runs_the_demo_outside_the_checkout(tmp_path):
    for name in PACKAGES:
        shutil.copytree(ROOT / name, tmp_path / "source" / name, ignore=shutil.ignore_patterns("__pycache__", "*.sh"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "source")
    wanted = {
        f"showtell/{p.relative_to(tmp_path / 'source')}"
        for n in PACKAGES
        for p in (tmp_path / "source" / n).rglob("*.*")
    }
    subprocess.run([Path(sys.executable).with_name("uv"), "build", "-q", "--wheel", tmp_path / "source"], check=True)
    with zipfile.ZipFile(next((tmp_path / "source/dist").glob("*.whl"))) as wheel:
        assert wanted <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")

    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "PATH": ""}  # so there is no espeak-ng either
    command = [sys.executable, "-m", "showtell.tools.cli", "--json", "demo"]
    outcome = json.loads(subprocess.run(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, check=True).stdout)
    where = [sys.executable, "-c", "import showtell.tools as tools; print(tools.__file__)"]
    assert subprocess.check_output(where, cwd=tmp_path, env=env, text=True).startswith(env["PYTHONPATH"])
    assert outcome.pop("words") == outcome.pop("named_right") == 13
    assert cv2.imread(str(tmp_path / outcome.pop("picture"))).shape == (480, 640, 3)
    assert outcome == dict.fromkeys(("corrected", "refused_stranger", "found", "fetched"), True)
