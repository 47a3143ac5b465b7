"""The figures of a run of the teaching protocol, and of several runs. Precisions are shares, from 0 to 1."""

from collections.abc import Mapping, Sequence
from statistics import stdev
from typing import Any

from .measures import filed_right, share
from .protocol import Run


def figures(run: Run) -> dict[str, Any]:
    outcomes = [step.outcome for step in run.steps]
    introduced = len(run.names)
    lessons = sum(word is not None for _, word in run.filed)
    return {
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
    endings = ", ".join(dict.fromkeys(run.ended for run in runs))
    refusals = sorted({refusal for run in runs for refusal in run.refused})
    return {"ended": endings, **over_seeds({run.seed: figures(run) for run in runs}), "refusals": refusals}


def over_seeds(each: Mapping[Any, Mapping[str, Any]]) -> dict[str, Any]:
    """Each figure's mean, with its sample standard deviation under `spread`, and every run's own under `runs`."""
    runs = [{"seed": seed, **own} for seed, own in each.items()]
    columns = {key: [run[key] for run in runs] for key in runs[0] if key not in ("seed", "ended")}
    means = {key: _mean(values) for key, values in columns.items()}
    return {**means, "spread": {key: _deviation(values) for key, values in columns.items()}, "runs": runs}


def _deviation(values: Sequence[Any]) -> float | None:
    return stdev(known) if len(known := [value for value in values if value is not None]) > 1 else None


def _mean(values: Sequence[Any]) -> Any:
    return values[0] if len(set(values)) == 1 else share(value for value in values if value is not None)
