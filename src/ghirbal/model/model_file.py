"""What a model file holds, and how it is checked on the way in."""

import zipfile
import zlib
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.alphabet import Alphabet
from ghirbal.errors import LimitError, ModelFileError
from ghirbal.features.folders import inside, under
from ghirbal.limits import MAX_TOPICS
from ghirbal.messages import Message, say
from ghirbal.model import archive
from ghirbal.model.migrations import upgraded
from ghirbal.model.one_topic import OneTopic
from ghirbal.model.parts import HeldOut, ModelParts, Promise
from ghirbal.model.several_topics import SeveralTopics
from ghirbal.model.task import Task

FORMAT = "ghirbal-model"
FORMAT_VERSION = 3

# Imported on demand, since each needs libraries that the others do not.
SCORERS = {
    "word-scores": ("word_scores", "WordScores"),
    "chain": ("chain", "Chain"),
    "guarded-chain": ("guarded_chain", "GuardedChain"),
}
DECIDERS = {decider.kind: decider for decider in (OneTopic, SeveralTopics)}
SUMMARY_TYPES = {
    "rows": int,
    "macro_f1": float | None,
    "promised_precision": float | None,
    "sure_share": float | None,
    "chosen": dict,
    "notes": list,
}
PROMISED_SHARES = ("precision", "sure_share", "no_topic_share")
SIGNS_OF_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError),
    *(EOFError, SyntaxError, TokenError, OSError, zipfile.BadZipFile, zlib.error),
)


def to_bytes(model: ModelParts) -> bytes:
    settings, scorer_arrays = model.scorer.state()
    header = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "method": model.method,
        "task": asdict(model.task),
        "topics": model.topics,
        "arabic_names": [model.arabic_names.get(topic) for topic in model.topics],
        "spellings": model.spellings,
        "summary": model.summary,
        "note_keys": {
            note: [f"{note.area}.{note.kind}", note.values]
            for note in model.summary["notes"]
            if isinstance(note, Message)
        },
        "promise": model.promise and asdict(model.promise),
        "from_labels": model.from_labels,
        "priors": model.priors.tolist(),
        "decider": {"kind": model.decider.kind, "settings": model.decider.state()},
        "scorer": {"kind": model.scorer.kind, "settings": settings},
    }
    arrays = inside("alphabet", model.alphabet.arrays()) | inside("scorer", scorer_arrays)
    return archive.pack(header, arrays | inside("held_out", vars(model.held_out) if model.held_out else {}))


def read_parts(file: BinaryIO, name: str) -> ModelParts:
    foreign = ModelFileError(say("model.foreign", name=name))
    try:
        if file.read(2) != b"PK":
            raise foreign
        with archive.open_archive(file, name) as members:
            header = archive.read_header(members) if archive.HEADER in members.namelist() else None
            if not isinstance(header, dict) or header.get("format") != FORMAT:
                raise foreign
            if header["version"] > FORMAT_VERSION:
                raise ModelFileError(
                    say("model.newer_format", name=name, version=header["version"], known=FORMAT_VERSION)
                )
            return _assemble(upgraded(header), archive.read_arrays(members))
    except (ModelFileError, LimitError):
        raise
    except SIGNS_OF_DAMAGE as error:
        raise ModelFileError(say("model.damaged", name=name, cause=str(error))) from error


def _assemble(header: dict[str, Any], arrays: dict[str, NDArray]) -> ModelParts:
    topics, summary, promise = header["topics"], header["summary"], header["promise"]
    if not isinstance(topics, list) or not all(isinstance(topic, str | int | float) for topic in topics):
        raise ValueError("its topics are not a list of names")
    if not 1 <= len(topics) == len(set(topics)) <= MAX_TOPICS:
        raise ValueError(f"it must have 1 to {MAX_TOPICS} distinct topics")
    if not all(isinstance(summary[key], kind) for key, kind in SUMMARY_TYPES.items()):
        raise ValueError("its summary is malformed")
    module, class_name = SCORERS[header["scorer"]["kind"]]
    scorer_class = getattr(import_module(f"ghirbal.model.{module}"), class_name)
    scorer = scorer_class.from_state(header["scorer"]["settings"], under("scorer", arrays))
    decider = DECIDERS[header["decider"]["kind"]].from_state(header["decider"]["settings"])
    priors = np.array(header["priors"], np.float64)
    if decider.n_topics != len(topics) or len(decider.offsets) != scorer.n_topics:
        raise ValueError("its parts differ in their number of topics")
    if priors.shape != (len(topics) + 1,) or not ((priors >= 0) & (priors <= 1)).all():
        raise ValueError("its mix of topics is malformed")
    names = zip(topics, header["arabic_names"], strict=True)
    return ModelParts(
        topics=topics,
        method=str(header["method"]),
        task=_task(header["task"], isinstance(decider, SeveralTopics)),
        scorer=scorer,
        decider=decider,
        priors=priors,
        summary=summary | {"notes": [_note(text, header["note_keys"]) for text in summary["notes"]]},
        promise=promise and Promise(**promise | {name: float(promise[name]) for name in PROMISED_SHARES}),
        held_out=_held_out(under("held_out", arrays), len(topics), isinstance(decider, SeveralTopics)),
        from_labels=bool(header["from_labels"]),
        arabic_names={topic: str(name) for topic, name in names if name},
        spellings={word: str(typed) for word, typed in header["spellings"].items()},
        alphabet=Alphabet.from_arrays(under("alphabet", arrays)),
    )


def _task(fields: dict[str, Any], several: bool) -> Task:
    task = Task(**fields)
    switches = task.open, task.opinions, task.keywords
    if task.several is not several or not (
        0 < task.precision < 1 and all(type(on) is bool for on in switches)
    ):
        raise ValueError("its task is malformed")
    return task


def _note(text: str, keys: dict[str, Any]) -> str:
    """In both languages again, if this release still has the sentence."""
    with suppress(KeyError):
        key, values = keys[text]
        if key.startswith("training."):
            return say(key, **values)
    return text


def _held_out(arrays: dict[str, NDArray], n_topics: int, several: bool) -> HeldOut | None:
    if not arrays:
        return None
    posteriors, targets = arrays["posteriors"], arrays["targets"]
    shapes = (len(targets), n_topics + 1), (len(targets), *[n_topics] * several)
    in_range = (
        (posteriors >= 0) & (posteriors <= 1)
    ).all() and -1 <= targets.min() <= targets.max() <= n_topics - 1 + several
    if (posteriors.shape, targets.shape) != shapes or targets.dtype.kind != "ib"[several] or not in_range:
        raise ValueError("its held-out rows are malformed")
    return HeldOut(posteriors, targets)
