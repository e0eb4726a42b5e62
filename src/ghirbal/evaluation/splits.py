"""Choose the rows to test: stratified folds, or one stratified part. Repeats stay together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ghirbal.errors import InputError
from ghirbal.evaluation.cases import Cases
from ghirbal.labels import NO_TOPIC
from ghirbal.messages import say
from ghirbal.training.folds import assign_folds

FOLDS = 10
MOST_BLOCKS = 1000

Result = TypeVar("Result")
Progress = Callable[[int, int], None]


class Part(NamedTuple):
    """The rows of one test. Its model learns from all the others."""

    rows: NDArray[np.int64]
    seed: int = 0
    fold: int = 1


@dataclass(frozen=True, eq=False)
class Split:
    cases: Cases
    parts: list[Part]
    protocol: str
    texts_needed: int
    """Distinct texts that a topic needs in order to be on every side."""

    @cached_property
    def tested(self) -> NDArray[np.int64]:
        """The rows of every part in turn."""
        return np.concatenate([part.rows for part in self.parts])

    @cached_property
    def blocks(self) -> NDArray[np.int64]:
        """For each tested row, the unit that spread is measured over: its part, or else its repeats."""
        if len(self.parts) > 1:
            return np.repeat(np.arange(len(self.parts)), [len(part.rows) for part in self.parts])
        groups, places = np.unique(self.cases.groups[self.tested], return_inverse=True)
        return np.random.default_rng(0).permutation(len(groups))[places] % MOST_BLOCKS

    @property
    def overlap(self) -> float:
        """Tested rows for each training row, if several parts share their training rows."""
        size = len(self.tested) / len(self.parts)
        return size / (len(self.cases.labelled) - size) if len(self.parts) > 1 else 0.0

    def run(self, job: Callable[[NDArray], Result], progress: Progress | None) -> list[Result]:
        results: list[Result] = []
        for part in self.parts:
            if progress:
                progress(len(results), len(self.parts))
            results.append(job(part.rows))
        return results


def split_cases(cases: Cases, folds: int, test_size: float | None, seeds: Sequence[int]) -> Split:
    if not (isinstance(folds, Integral) and folds >= 2):
        raise InputError(say("evaluation.bad_folds", value=str(folds)))
    if test_size is not None and not (isinstance(test_size, Real) and 0 < test_size < 1):
        raise InputError(say("evaluation.bad_test_size", value=str(test_size)))
    if wrong := [seed for seed in seeds if not (isinstance(seed, Integral) and seed >= 0)]:
        raise InputError(say("evaluation.bad_seed", value=str(wrong[0])))
    # Empty texts are split apart from the rest, so they change nothing that is learnt.
    with_and_without_words = cases.examples.rows, np.setdiff1d(cases.labelled, cases.examples.rows)
    rows = np.concatenate(with_and_without_words)
    sets = [(cases.strata[some], cases.groups[some]) for some in with_and_without_words]
    count = 2 if test_size else min(folds, len(np.unique(cases.examples.groups)))
    parts = []
    for seed in map(int, seeds):
        if test_size is None:
            fold_of = np.concatenate([assign_folds(*one, count, seed) for one in sets])
            parts += [Part(rows[fold_of == fold], seed, fold + 1) for fold in range(count)]
        else:
            parts.append(Part(rows[np.concatenate([hold_out(*one, test_size, seed) for one in sets])], seed))
    _refuse_too_few(cases, parts)
    protocol = f"{count}-fold cross-validation"
    if test_size is not None:
        protocol = f"a stratified {100 - test_size * 100:.4g}/{test_size * 100:.4g} split"
    return Split(cases, parts, protocol + f" with each of {len(seeds)} seeds" * (len(seeds) > 1), count)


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


def _refuse_too_few(cases: Cases, parts: list[Part]) -> None:
    rows = cases.examples.rows
    firsts = rows[np.unique(cases.groups[rows], return_index=True)[1]]
    if cases.truth[firsts].sum(axis=0).max() < 2:
        raise InputError(say("evaluation.nothing_to_split"))
    for part in parts:
        left = np.unique(cases.strata[np.setdiff1d(rows, part.rows)])
        lacking = np.setdiff1d(cases.strata[rows], left)
        if len(left) < 2 and len(lacking):
            raise InputError(
                say("evaluation.class_too_small", topic=str([*cases.topics, NO_TOPIC][lacking[0]]))
            )
