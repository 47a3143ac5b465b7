import ast
from importlib.util import resolve_name

import pytest

from support import ROOT

MAY_IMPORT = {
    "hal": {"hal"},
    "learner": {"learner"},
    "daemon": {"daemon", "hal", "learner"},
    "tools": {"tools", "daemon", "hal", "learner"},
}


def imported(path):
    package = ".".join(("showtell", *path.parent.relative_to(ROOT).parts))
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_each_layer_imports_only_the_layers_below_it(layer):
    files = list((ROOT / layer).rglob("*.py"))
    ours = {(path, name.split(".")[1]) for path in files for name in imported(path) if name.startswith("showtell.")}
    assert ours
    assert [pair for pair in ours if pair[1] not in MAY_IMPORT[layer]] == []
