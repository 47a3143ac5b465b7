import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

from support import ROOT

MAY_IMPORT = {
    "hal": {"hal"},
    "learner": {"learner"},
    "daemon": {"daemon", "hal", "learner"},
    "tools": {"tools", "daemon", "hal", "learner"},
}
DAEMON = ["runtime", "lessons", "perception", "speech", "arm", "skills", "api", "app", "service"]
# The first of the pair is a schema of the API, whose names are published.
TWINS = {
    "Sighting": ["daemon/runtime/replies.py", "learner/percepts.py"],  # one meaning, and plug-in engines use the second
}


def sources(root):
    return [path.relative_to(root) for layer in MAY_IMPORT for path in (root / layer).rglob("*.py")]


def imports(root):
    """Each (module, module that it imports) as paths of names, wherever in the file the import stands."""
    files = sources(root)
    modules = {path.with_suffix("").parts for path in files}
    for path in files:
        for node in ast.walk(ast.parse((root / path).read_text())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
            if isinstance(node, ast.ImportFrom):
                source = resolve_name(
                    "." * node.level + (node.module or ""), ".".join(("showtell", *path.parent.parts))
                )
                names = [f"{source}.{name}" for name in names]
            for top, *rest in (name.split(".") for name in names):
                guesses = (*rest,), (*rest, "__init__"), (*rest[:-1],), (*rest[:-1], "__init__")
                if top == "showtell":
                    yield path.with_suffix("").parts, next(guess for guess in guesses if guess in modules)


def cycles(root):
    """Among the modules and packages of each folder. A cycle of modules anywhere shows as one of those."""
    graphs = defaultdict(lambda: defaultdict(set))
    for one, other in imports(root):
        if one != other:
            depth = next(depth for depth, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
            graphs[one[:depth]][one[depth]].add(other[depth])
    for folder, graph in graphs.items():
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            yield f"{'/'.join(folder)}: {' <- '.join(error.args[1])}"


def test_each_layer_imports_only_the_layers_below_it():
    assert [(one, other) for one, other in imports(ROOT) if other[0] not in MAY_IMPORT[one[0]]] == []


def test_each_package_of_the_daemon_imports_only_those_before_it():
    inner = [(one, other) for one, other in imports(ROOT) if one[0] == other[0] == "daemon"]
    assert [(one, other) for one, other in inner if DAEMON.index(other[1]) > DAEMON.index(one[1])] == []


def test_no_modules_or_packages_import_each_other_in_a_circle():
    assert list(cycles(ROOT)) == []


@pytest.mark.parametrize("back", ["if TYPE_CHECKING:\n    from ..a.one import X", "def f():\n    from ..a import two"])
def test_a_circle_is_found_even_if_it_is_hidden_or_only_between_packages(tmp_path, back):
    for name, text in {"a/one": "from ..b import one", "a/two": "", "b/one": back}.items():
        (path := tmp_path / "daemon" / f"{name}.py").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert list(cycles(tmp_path)) in (["daemon: a <- b <- a"], ["daemon: b <- a <- b"])


def test_no_two_classes_share_a_name():
    files = defaultdict(list)
    for path in sources(ROOT):
        for node in ast.walk(ast.parse((ROOT / path).read_text())):
            if isinstance(node, ast.ClassDef):
                files[node.name].append(path.as_posix())
    assert {name: sorted(paths) for name, paths in files.items() if len(paths) > 1} == TWINS
