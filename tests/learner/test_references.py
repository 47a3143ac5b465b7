"""Our ONNX graphs give what the real models give."""

import pytest
from safetensors import safe_open

from showtell.learner.encoders.catalogue import ENCODERS
from showtell.tools.fit.references import CASES, file_name, likeness, sample
from support import ROOT

MARGIN = 2.5  # times the usual error, for another processor's int8


@pytest.mark.parametrize("encoder", ENCODERS, ids=lambda encoder: encoder.name)
def test_a_graph_agrees_with_the_real_model_and_only_on_the_same_input(models, encoder):
    with safe_open(ROOT / "tests/fixtures/references" / file_name(encoder), "numpy") as file:
        assert file.metadata()["revision"] == encoder.revision
        theirs = file.get_tensor("rows").astype("f4")
    case = CASES[encoder]
    example = case.example()
    # Red for blue, or a sound backwards.
    right, wrong = (likeness(sample(case.ours(models, each)), theirs) for each in (example, example[..., ::-1].copy()))
    print(f"{encoder.name}: {right:.3f}, and {wrong:.3f} for another input")
    assert right > 1 - MARGIN * (1 - case.usual) > wrong
