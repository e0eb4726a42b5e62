"""Score several methods on the same folds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts, is_null
from ghirbal.arabic.words import WordBatch
from ghirbal.errors import InputError
from ghirbal.evaluation.audit import audit
from ghirbal.evaluation.cases import Cases, gather_cases
from ghirbal.evaluation.comparison import Comparison
from ghirbal.evaluation.evaluate import cross_validate
from ghirbal.evaluation.scores import MethodScores
from ghirbal.evaluation.scoring import score
from ghirbal.evaluation.significance import BootstrappedScore, describe_test, paired_difference
from ghirbal.evaluation.splits import FOLDS, Progress, Split, split_cases
from ghirbal.evaluation.tally import Tally, marks_of
from ghirbal.evaluation.trials import VERSION, Setup, Trial, words_of
from ghirbal.evaluation.variants import SWEEPABLE, Variant, each_once, list_variants, pairs_to_test
from ghirbal.labels import Labels, of_one_type
from ghirbal.messages import say
from ghirbal.training.options import CLASSIFIERS, METHODS
from ghirbal.training.papers.fit import Answers, predict_with_each


def compare(
    texts: Texts,
    labels: Iterable[Any],
    folds: int = FOLDS,
    test_size: float | None = None,
    *,
    methods: Sequence[str] = METHODS,
    classifiers: Sequence[str] = CLASSIFIERS,
    against: str | None = None,
    seed: int | Iterable[int] = 0,
    unlabelled: Texts | WordBatch | None = None,
    rows: Sequence[int] | None = None,
    detailed: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Comparison:
    """Score `auto`, and each of the other `methods` with each of `classifiers`, on shared folds.

    Several seeds repeat the split, and a list for a setting, such as `theta=[2, 5]`, sweeps it. Differences
    are tested `against` one method, by default `tfidf`, or between `"all"` pairs. `detailed` adds a full
    `Evaluation` of the best method. The other arguments are as in `evaluate`.
    """
    sweeps = {name: each_once(options[name], name) for name in SWEEPABLE if name in options}
    variants, seeds = list_variants(methods, classifiers, options | sweeps), each_once(seed, "seed")
    n_tests = len(pairs_to_test(variants, against))
    closed_set, off_topic = _closed_set(Labels.of(labels))
    cases = gather_cases(texts, closed_set, rows)
    split = split_cases(cases, folds, test_size, seeds)
    setup = Setup(variants[0].options, words_of(unlabelled), always=True)
    runner = _Runner(cases, variants, setup, [])
    parts = split.run(runner.answer, progress)
    answers = {one: np.concatenate([part[one].topic_ids for part in parts]) for one in variants}
    results = _rank(split, answers, {one: [part[one].chosen for part in parts] for one in variants}, against)

    detail = None
    if detailed:
        best, first = next(iter(results)).options, split_cases(cases, folds, test_size, seeds[:1])
        done = runner.auto_trials[: len(first.parts)] if best.method == "auto" else []
        detail = cross_validate(first, replace(setup, options=best), True, progress, done)
    found = audit(split)
    asked = {name: value for name, value in setup.record().items() if name not in ("method", "classifier")}
    return Comparison(
        results=list(results.values()),
        protocol=split.protocol,
        tested=len(np.unique(split.tested)),
        audit=replace(found, without_label=found.without_label - off_topic, off_topic_left_out=off_topic),
        detail=detail,
        answers=_answer_columns(split, {one.name: answers[one] for one in results}),
        test=describe_test(split, n_tests),
        version=VERSION,
        seeds=seeds,
        options=asked | {name: values for name, values in sweeps.items() if len(values) > 1},
    )


def _closed_set(labels: Labels) -> tuple[Labels, int]:
    """Leave out the rows of no topic, and count them. Only `auto` could be right about those."""
    if labels.several or len(labels.topics) == 1:
        found = say("evaluation.several_labels") if labels.several else say("evaluation.one_topic")
        raise InputError(say("evaluation.only_auto", found=found))
    return replace(labels, rows=[row or None for row in labels.rows]), labels.rows.count(())


@dataclass(frozen=True)
class _Runner:
    cases: Cases
    variants: list[Variant]
    setup: Setup
    auto_trials: list[Trial]

    def answer(self, rows: NDArray) -> dict[Variant, Answers]:
        examples, has_words = self.cases.examples, np.isin(rows, self.cases.examples.rows)
        test = examples.batch.take(np.searchsorted(examples.rows, rows[has_words]))
        papers = [one.options for one in self.variants if one.options.method != "auto"]
        found = predict_with_each(self.cases.examples_without(rows), test, papers)
        answers = {}
        for one in self.variants:
            if one.options.method == "auto":
                self.auto_trials.append(
                    trial := replace(self.setup, options=one.options).run(self.cases, rows)
                )
                answers[one] = Answers(trial.answers.topic_ids.astype(np.int64), trial.summary["chosen"])
            else:
                answers[one] = Answers(np.full(len(rows), -1), found[one.options].chosen)
                answers[one].topic_ids[has_words] = found[one.options].topic_ids
        return answers


def _rank(
    split: Split, answers: dict[Variant, NDArray], chosen: dict[Variant, list[dict]], against: str | None
) -> dict[Variant, MethodScores]:
    marks = {one: marks_of(topic_ids, len(split.cases.topics)) for one, topic_ids in answers.items()}
    scores = {one: score(split, marks[one], chosen[one]) for one in answers}
    truth = split.cases.truth[split.tested]
    estimates = {one: BootstrappedScore.of(Tally.of(truth, marks[one], split.blocks)) for one in answers}
    ranked = sorted(scores, key=lambda one: -scores[one].macro_f1)
    pairs = pairs_to_test(ranked, against)
    return {
        one: MethodScores(
            **vars(scores[one]),
            method=one.options.method,
            classifier=one.options.classifier or "auto",
            settings=one.settings,
            differences=[
                paired_difference(estimates[one], estimates[other], other.name, split, len(pairs))
                for first, other in pairs
                if first is one
            ],
        )
        for one in ranked
    }


def _answer_columns(split: Split, answers: dict[str, NDArray]) -> dict[str, list[Any]]:
    cases, sizes = split.cases, [len(part.rows) for part in split.parts]
    seeds = np.repeat([part.seed for part in split.parts], sizes)
    order = np.lexsort((split.tested, seeds))
    rows, names = split.tested[order], np.array([*of_one_type(cases.topics), None], object)
    return {
        "row": [int(cases.places[row]) for row in rows],
        "seed": seeds[order].tolist(),
        "fold": np.repeat([part.fold for part in split.parts], sizes)[order].tolist(),
        "text": [None if is_null(text := cases.texts[row]) else str(text) for row in rows],
        "label": names[cases.strata[rows]].tolist(),
    } | {name: names[topic_ids[order]].tolist() for name, topic_ids in answers.items()}
