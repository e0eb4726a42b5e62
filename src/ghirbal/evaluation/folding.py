"""Run one job for each part of a split, on more cores when that pays."""

from collections.abc import Callable
from typing import TypeVar

from numpy.typing import NDArray

from ghirbal.evaluation.splits import Split

Result = TypeVar("Result")
Progress = Callable[[int, int], None]


def run_parts(job: Callable[[NDArray], Result], split: Split, progress: Progress | None) -> list[Result]:
    results: list[Result] = []
    for part in split.parts:
        if progress:
            progress(len(results), len(split.parts))
        results.append(job(part))
    return results
