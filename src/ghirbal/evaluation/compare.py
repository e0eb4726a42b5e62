"""Score several methods on the same folds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.words import WordBatch
from ghirbal.errors import InputError
from ghirbal.evaluation.audit import audit
from ghirbal.evaluation.cases import Cases, gather_cases
from ghirbal.evaluation.evaluate import Trial, cross_validate, fit_and_try, words_of
from ghirbal.evaluation.results import Comparison, MethodScores
from ghirbal.evaluation.scoring import score
from ghirbal.evaluation.splits import FOLDS, Progress, split_cases
from ghirbal.training.options import CLASSIFIERS, METHODS, Options

AUTO = ("auto", "auto")
Answers = dict[tuple[str, str], NDArray]


def compare(
    texts: Texts,
    labels: Iterable[Any],
    folds: int = FOLDS,
    test_size: float | None = None,
    *,
    methods: Sequence[str] = METHODS,
    classifiers: Sequence[str] = CLASSIFIERS,
    seed: int = 0,
    unlabelled: Texts | WordBatch | None = None,
    rows: Sequence[int] | None = None,
    detailed: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Comparison:
    """Score `auto`, and each of the other `methods` with each of `classifiers`, on shared folds.

    `detailed` adds a full `Evaluation` of the best one. The other arguments are as in `evaluate`.
    """
    methods, classifiers = _each_once(methods, "method"), _each_once(classifiers, "classifier")
    if single := sorted({"method", "classifier"} & set(options)):
        raise InputError(f"compare takes several, so give a list as `{single[0]}s`, not `{single[0]}`.")
    shared = Options(**options)
    cases = gather_cases(texts, labels, rows)
    split = split_cases(cases, folds, test_size, seed)
    contest = _Contest(cases, methods, classifiers, shared, words_of(unlabelled))
    answers, auto_trials = zip(*split.run(contest.run, progress), strict=True)
    results = [
        MethodScores(
            **vars(score(cases, split, [part[method, classifier] for part in answers])),
            method=method,
            classifier=classifier,
        )
        for method, classifier in answers[0]
    ]
    results.sort(key=lambda result: -result.macro_f1)

    best, detail = results[0], None
    if detailed:
        is_auto = best.method == "auto"
        chosen = replace(shared, method=best.method, classifier=None if is_auto else best.classifier)
        trials = list(auto_trials) if is_auto else None
        detail = cross_validate(cases, split, chosen, contest.unlabelled, True, progress, trials)
    return Comparison(results, split.protocol, len(split.tested), audit(cases, split), detail)


@dataclass(frozen=True)
class _Contest:
    cases: Cases
    methods: list[str]
    classifiers: list[str]
    options: Options
    unlabelled: WordBatch | None

    def run(self, part: NDArray) -> tuple[Answers, Trial | None]:
        answers, trial = {}, None
        if "auto" in self.methods:
            trial = fit_and_try(self.cases, self.options, self.unlabelled, part)
            answers[AUTO] = trial.answers.topic_ids
        return answers | self._run_papers(part), trial

    def _run_papers(self, part: NDArray) -> Answers:
        methods = [method for method in self.methods if method != "auto"]
        if not methods:
            return {}
        # Imported here because scikit-learn is slow to load.
        from ghirbal.training.papers import predict_with_each

        examples = self.cases.examples
        has_words = np.isin(part, examples.rows)
        test = examples.batch.take(np.searchsorted(examples.rows, part[has_words]))
        choices = [replace(self.options, method=m, classifier=c) for m in methods for c in self.classifiers]
        found = predict_with_each(self.cases.examples_without(part), test, choices)
        found = {(k.method, k.classifier): v.topic_ids for k, v in found.items()}
        answers = {pair: np.full(len(part), -1) for pair in found}
        for pair, topic_ids in found.items():
            answers[pair][has_words] = topic_ids
        return answers


def _each_once(names: Sequence[str], option: str) -> list[str]:
    listed = [names] if isinstance(names, str) else list(dict.fromkeys(names))
    if not listed:
        raise InputError(f"There is no {option} to compare. Name at least one.")
    for name in listed:
        Options(**{option: name})  # type: ignore[arg-type]  # Refuses a name that it does not know.
    return listed
