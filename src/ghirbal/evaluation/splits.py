"""Choose the rows to test: stratified folds, or one stratified part. Repeats stay together."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ghirbal.errors import InputError
from ghirbal.evaluation.cases import Cases
from ghirbal.training.folds import assign_folds

FOLDS = 10

Result = TypeVar("Result")
Progress = Callable[[int, int], None]


@dataclass(frozen=True, eq=False)
class Split:
    parts: list[NDArray[np.int64]]
    """The rows of each test. Whatever a part leaves out is what its model learns from."""
    protocol: str
    texts_needed: int
    """Distinct texts that a topic needs in order to be on every side."""

    @property
    def tested(self) -> NDArray[np.int64]:
        return np.concatenate(self.parts)

    def run(self, job: Callable[[NDArray], Result], progress: Progress | None) -> list[Result]:
        results: list[Result] = []
        for part in self.parts:
            if progress:
                progress(len(results), len(self.parts))
            results.append(job(part))
        return results


def split_cases(cases: Cases, folds: int, test_size: float | None, seed: int) -> Split:
    if not (isinstance(folds, Integral) and folds >= 2):
        raise InputError(f"The number of folds is {folds}. Give a whole number from 2 up.")
    if test_size is not None and not (isinstance(test_size, Real) and 0 < test_size < 1):
        raise InputError(f"The test size is {test_size}. Give a share between 0 and 1, such as 0.3.")
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"The seed is {seed}. Give a whole number from 0 up.")
    examples = cases.examples
    # Empty texts are dealt apart from the rest, so they change nothing that is learnt.
    empty = np.setdiff1d(cases.labelled, examples.rows)
    rows = np.concatenate([examples.rows, empty])
    piles = [(examples.targets, examples.groups), (cases.truth[empty], np.arange(len(empty)))]
    if test_size is None:
        count = min(folds, len(np.unique(examples.groups)))
        fold_of = np.concatenate([assign_folds(*pile, count, seed) for pile in piles])
        split = Split(
            [rows[fold_of == fold] for fold in range(count)], f"{count}-fold cross-validation", count
        )
    else:
        tested = np.concatenate([hold_out(*pile, test_size, seed) for pile in piles])
        split = Split(
            [rows[tested]], f"a stratified {100 - test_size * 100:.4g}/{test_size * 100:.4g} split", 2
        )
    _refuse_too_few(cases, split)
    return split


def hold_out(targets: NDArray, groups: NDArray, share: float, seed: int) -> NDArray[np.bool_]:
    """Mark about `share` of each topic's rows. A topic of two groups or more is on both sides."""
    _, firsts, group_of, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(seed).permutation(len(firsts))
    held = np.zeros(len(firsts), np.bool_)
    for topic in np.unique(targets[firsts]):
        members = shuffled[targets[firsts[shuffled]] == topic]
        room = share * sizes[members].sum()
        for group in members:
            if sizes[group] / 2 <= room:
                held[group] = True
                room -= sizes[group]
        if not held[members].any():
            held[members[sizes[members].argmin()]] = True
        if held[members].all():
            held[members[-1]] = False
    return held[group_of]


def _refuse_too_few(cases: Cases, split: Split) -> None:
    examples = cases.examples
    firsts = np.unique(examples.groups, return_index=True)[1]
    if np.bincount(examples.targets[firsts]).max() < 2:
        raise InputError(
            "No topic has two different texts, so none can be both learnt and tested. "
            "Label more texts, or score a trained model with --model."
        )
    for part in split.parts:
        left = np.unique(examples.targets[~np.isin(examples.rows, part)])
        if len(left) < 2:
            lacking = next(topic for place, topic in enumerate(examples.topics) if place not in left)
            raise InputError(
                f'The class "{lacking}" is too small to split: testing it leaves only one class to learn '
                "from. Label more texts of it."
            )
