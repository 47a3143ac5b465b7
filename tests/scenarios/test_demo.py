import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import cv2
import pytest

from support import ROOT

PACKAGES = ("hal", "learner", "daemon", "tools")


@pytest.fixture
def wheel(tmp_path):
    for name in PACKAGES:
        shutil.copytree(ROOT / name, tmp_path / "source" / name, ignore=shutil.ignore_patterns("__pycache__", "*.sh"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "source")
    subprocess.run([Path(sys.executable).with_name("uv"), "build", "-q", "--wheel", tmp_path / "source"], check=True)
    with zipfile.ZipFile(next((tmp_path / "source/dist").glob("*.whl"))) as built:
        yield built


def test_the_wheel_holds_every_file(wheel, tmp_path):
    source = tmp_path / "source"
    wanted = {f"showtell/{path.relative_to(source)}" for name in PACKAGES for path in (source / name).rglob("*.*")}
    assert wanted <= set(wheel.namelist())


@pytest.mark.long
def test_the_wheel_runs_the_demo_outside_the_checkout(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "PATH": ""}  # so there is no espeak-ng either
    command = [sys.executable, "-m", "showtell.tools.cli", "--json", "demo"]
    outcome = json.loads(subprocess.run(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, check=True).stdout)
    where = [sys.executable, "-c", "import showtell.tools as tools; print(tools.__file__)"]
    assert subprocess.check_output(where, cwd=tmp_path, env=env, text=True).startswith(env["PYTHONPATH"])
    assert outcome.pop("words") == outcome.pop("named_right") == 13
    assert cv2.imread(str(tmp_path / outcome.pop("picture"))).shape == (480, 640, 3)
    assert outcome == dict.fromkeys(("corrected", "refused_stranger", "found", "fetched"), True)
