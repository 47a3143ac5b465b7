"""The figures of a run of the teaching protocol. Precisions are shares, from 0 to 1."""

from collections.abc import Sequence
from typing import Any

from .measures import filed_right, share
from .protocol import Run


def figures(run: Run) -> dict[str, Any]:
    outcomes = [step.outcome for step in run.steps]
    introduced = len(run.names)
    lessons = sum(word is not None for _, word in run.filed)
    return {
        "seed": run.seed,
        "ended": run.ended,
        "learned": len(run.passes),
        "introduced": introduced,
        "questions": len(outcomes),
        "global_precision": share(outcome.right for outcome in outcomes),
        "average_precision": share(float(step.precision) for step in run.steps),
        "precision_before_last": share(float(step.precision) for step in run.steps if step.categories < introduced),
        "last_precision": float(run.steps[-1].precision) if run.steps else None,
        "first_sight_precision": share(outcome.right for outcome in outcomes if outcome.first_sight),
        "final_precision": share(outcome.right for outcome in run.final),
        "final_unknown": share(outcome.said is None for outcome in run.final),
        "lessons_per_category": lessons / introduced if introduced else None,
        "words": len({word for _, word in run.filed} - {None}),
        "filed_right": filed_right(*zip(*run.filed, strict=True)) if run.filed else None,
        "repeated_pictures": sum(outcome.first_sight is False for outcome in outcomes),
        "repeated_recordings": run.repeated_recordings,
        "categories_run_out": len(run.ran_out),
        "learned_before_running_out": min(run.ran_out.values(), default=len(run.passes)),
        "refused": len(run.refused),
    }


def summary(runs: Sequence[Run]) -> dict[str, Any]:
    """Each figure's mean over the runs, with every run's own under `runs`."""
    each = [figures(run) for run in runs]
    means = {key: _mean([one[key] for one in each]) for key in each[0] if key not in ("seed", "ended")}
    endings = ", ".join(dict.fromkeys(run.ended for run in runs))
    refusals = sorted({refusal for run in runs for refusal in run.refused})
    return {"ended": endings, **means, "refusals": refusals, "runs": each}


def _mean(values: Sequence[Any]) -> Any:
    return values[0] if len(set(values)) == 1 else share(value for value in values if value is not None)
