import json
from importlib import import_module

import pytest

from showtell.tools.cli.bench import PARTS
from showtell.tools.cli.main import main
from support.marks import stress_only


def test_every_benchmark_loads_without_its_peers():
    assert all(callable(import_module(f"showtell.tools.bench.{part}").run) for part in PARTS)


@stress_only
@pytest.mark.parametrize("part", PARTS)
def test_a_benchmark_runs(data, capsys, part):
    assert main(["--json", "bench", part, "--alone", "--quick", "--data", str(data)]) == 0
    reports = json.loads(capsys.readouterr().out)["reports"]
    assert reports and all({len(row) for row in report["rows"]} == {len(report["columns"])} for report in reports)
