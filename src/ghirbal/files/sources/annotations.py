"""Labels as Label Studio, Prodigy and Hugging Face keep them. doccano's are plain lists."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from statistics import multimode
from typing import Any

import polars as pl

from ghirbal.files.paths import first, objects_in
from ghirbal.files.table import Record
from ghirbal.labels import NO_TOPIC

PRODIGY_POST = "_input_hash"
PRODIGY_COLUMNS = (PRODIGY_POST, "answer", "accepted", "label", "accept")

Batches = Iterator[list[Record]]


def with_labels(start: list[Record], batches: Batches) -> tuple[Batches, str | None, str | None]:
    """The records with their labels in plain fields; then the label's field and the post's, where known."""
    if start and {"answer", "_task_hash"} <= start[0].keys():
        accepted = ([task | {"accepted": _accepted(task)} for task in batch] for batch in batches)
        return accepted, "accepted", PRODIGY_POST
    questions = {
        name for task in start if "annotations" in task or "completions" in task for name in _choices(task)
    }
    if not questions:
        return batches, None, None
    answered = ([task | _choices(task) for task in batch] for batch in batches)
    return answered, questions.pop() if len(questions) == 1 else None, None


def _accepted(task: Record) -> Any:
    """Prodigy asks either which options fit, or whether one label does."""
    return task.get("accept", task.get("label")) if task.get("answer") == "accept" else None


def prodigy_labels(tasks: list[Record]) -> tuple[list[list[str] | None], int]:
    """For each task, the labels that most answers about its post give; and how many questions were tied.

    Where every task asks about one and the same label, a post that is rejected has no topic.
    """
    votes: dict[Any, dict[Any, Counter[tuple[str, ...]]]] = defaultdict(lambda: defaultdict(Counter))
    for task in tasks:
        question = task.get("label") if task.get("accept") is None else None
        if task["answer"] == "accept" or (task["answer"] == "reject" and question is not None):
            given = task["accepted"] if isinstance(task["accepted"], list) else [task["accepted"]]
            answer = tuple(sorted(str(label) for label in given if label is not None))
            votes[task[PRODIGY_POST]][question][answer] += 1
    one_question = len({question for questions in votes.values() for question in questions}) == 1
    labels, ties = {}, 0
    for post, questions in votes.items():
        answers = [best[0] for counts in questions.values() if len(best := multimode(counts.elements())) == 1]
        ties += len(questions) - len(answers)
        if any(answers) or (answers and one_question):
            none = [] if None in questions else [NO_TOPIC]
            labels[post] = sorted({label for answer in answers for label in answer}) or none
    return [labels.get(task[PRODIGY_POST]) for task in tasks], ties


def _choices(task: Record) -> Record:
    """The answer to each question in a Label Studio task: the ground truth's, or the first annotator's."""
    given = first(task, "annotations completions")
    done = [one for one in objects_in(given) if one.get("result") and not one.get("was_cancelled")]
    results = first(max(done, key=lambda one: bool(one.get("ground_truth")), default=None), "result")
    found = ((first(result, "from_name"), chosen_labels(first(result, "value"))) for result in results or [])
    return {str(question): labels for question, labels in found if labels is not None}


def chosen_labels(value: Any) -> list[Any] | None:
    """The labels in Label Studio's {"choices": [...]} or {"taxonomy": [[...]]}, or spaCy's {"sport": 1}."""
    if not isinstance(value, dict):
        return None
    if isinstance(labels := value.get("choices", value.get("taxonomy")), list):
        return [label[-1] if isinstance(label, list) and label else label for label in labels]
    is_marks = len(value) > 1 and all(mark in (0, 1) for mark in value.values())
    return [label for label, mark in value.items() if mark] if is_marks else None


def class_names(metadata: str) -> dict[str, list[str]]:
    """The names of the numbers in each of a Hugging Face data set's `ClassLabel` columns."""
    with suppress(ValueError, AttributeError):
        described = json.JSONDecoder().raw_decode(metadata, metadata.index('{"info":'))[0]
        features = first(described, "info.features") or {}
        return {name: names for name, one in features.items() if (names := first(one, "names feature.names"))}
    return {}


def with_class_names(frame: pl.DataFrame, names: dict[str, list[str]]) -> pl.DataFrame:
    def named(numbers: Any, column: str) -> Any:
        # -1 stands for no label.
        spellings = dict(enumerate(map(str, names[column])))
        return numbers.replace_strict(spellings, default=None, return_dtype=pl.String)

    for column in (frame[name] for name in names if name in frame):
        if column.dtype.is_integer():
            frame = frame.with_columns(named(column, column.name))
        elif column.dtype == pl.List and column.explode().dtype.is_integer():
            frame = frame.with_columns(column.list.eval(named(pl.element(), column.name)))
    return frame
