"""A trained model, whatever its method."""

import io
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ghirbal.arabic.buffers import Run, Texts, lone_run, text_runs
from ghirbal.arabic.texts import scan_run
from ghirbal.arabic.words import WordBatch
from ghirbal.atomic import atomic_write
from ghirbal.compiling import until_compiling
from ghirbal.errors import InputError
from ghirbal.labels import Topic
from ghirbal.messages import say
from ghirbal.model import editing, model_file
from ghirbal.model.decider import CONFIDENCE_STEPS, Decisions
from ghirbal.model.explanation import Explanation, explain
from ghirbal.model.parts import ModelParts
from ghirbal.model.prediction import Prediction
from ghirbal.model.word_scores import WordScores
from ghirbal.notebook import html_table
from ghirbal.threads import map_in_threads

# A topic that seems absent from a file can still be given to a text that is clearly about it.
LEAST_SHARE = 1e-4
UNCOMMON_ARABIZI = "3ajbatni7"


@dataclass(frozen=True, eq=False, repr=False)
class Model(ModelParts):
    """Sorts texts into `topics`. It never changes, so threads can share it."""

    @property
    def several(self) -> bool:
        """Whether a text can get more than one topic."""
        return self.task.several

    @property
    def has_held_out_labels(self) -> bool:
        return self.held_out is not None and len(self.held_out.targets) > 0

    def predict(
        self, texts: Texts, threads: int | None = None, always: bool = False, top: int = 1
    ) -> Prediction:
        """Sort a list, or a NumPy, pandas, Polars or Arrow column. Large ones use every core.

        With `always`, every text with a known word gets a topic. `top` above 1 adds the runners-up.
        """
        if top < 1:
            raise InputError(say("model.bad_top", top=top))
        if threads in (None, 1) and (run := lone_run(texts)):
            return self._answer(run, always, top)
        parts = map_in_threads(partial(self._answer, always=always, top=top), text_runs(texts), threads)
        prediction = Prediction.joined(parts)
        if hasattr(texts, "iloc"):
            prediction.index = texts.index  # type: ignore[attr-defined]
        return prediction

    def probabilities(self, texts: Texts, always: bool = False) -> NDArray[np.float64]:
        """Each text's probability of each of `topics`; all zero for an unknown text."""

        def of_topics(run: Run) -> NDArray[np.float64]:
            decided = self._decide(run, always)
            return decided.posteriors[:, :-1] * ~decided.no_topic[:, None]

        return np.concatenate(map_in_threads(of_topics, text_runs(texts)))

    def posteriors(self, texts: Texts | WordBatch, always: bool = False) -> NDArray[np.float64]:
        """Each text's probability of each of `topics`, and last of none; all zero if no word is known."""
        if isinstance(texts, WordBatch):
            return self.decider.decide(*self.scorer.score(texts), always).posteriors
        return np.concatenate(
            map_in_threads(lambda run: self._decide(run, always).posteriors, text_runs(texts))
        )

    def explain(self, text: str, always: bool = False, topic: Topic | None = None) -> Explanation:
        """Each word's share of the decision, or of the score of another `topic`."""
        editing.places_of(self, [] if topic is None else [topic])
        return explain(self, text, always, topic)

    def telling_words(self, count: int = 10) -> dict[Topic, list[str]]:
        """The words that speak most for each topic."""
        by_column = self.scorer.telling_words(count)
        telling = {}
        for place, topic in enumerate(self.topics):
            lists = [by_column[column] for column in np.flatnonzero(self.decider.topic_of_column == place)]
            words = dict.fromkeys(filter(None, chain(*zip_longest(*lists))))
            telling[topic] = [self.spellings.get(word, word) for word in words][:count]
        return telling

    def renamed(self, names: Mapping[Topic, Topic]) -> Self:
        """The same model with new names for some topics."""
        return editing.renamed(self, names)

    def merged(self, topics: Iterable[Topic], into: Topic | None = None) -> Self:
        """The same model with `topics` as one, named `into` or else like the first."""
        return editing.merged(self, topics, into)

    def without(self, topics: Iterable[Topic]) -> Self:
        """The same model, except that the texts of `topics` get no topic."""
        return editing.without(self, topics)

    def under_mix(self, shares: ArrayLike) -> Self:
        """The same model, deciding for texts in which each topic, and last no topic, has these shares."""
        mix = np.asarray(shares)
        is_list = mix.dtype.kind in "iuf" and mix.shape == self.priors.shape
        if not (is_list and mix.any() and ((mix >= 0) & (mix <= 1 + LEAST_SHARE)).all()):
            raise InputError(
                say("model.bad_mix", count=len(self.priors), topics=editing.as_text(self.topics))
            )
        old, new = (
            np.clip(values, LEAST_SHARE, 1 - LEAST_SHARE) for values in (self.priors, mix.astype(float))
        )
        decider = self.decider.reweighted(old, new)
        return replace(self, decider=decider, priors=np.where(self.priors > 0, new, 0), held_out=None)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. If this is interrupted, an older file at `path` stays whole."""
        with atomic_write(path) as file:
            file.write(self.to_bytes())

    def to_bytes(self) -> bytes:
        return model_file.to_bytes(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Model ({self.method}): {', '.join(editing.as_text(self.topics))}>"

    def _repr_html_(self) -> str:
        return html_table(f"Model ({self.method})", ["Topic", "Telling words"], self.telling_words().items())

    def _answer(self, run: Run, always: bool, top: int) -> Prediction:
        topic_ids, confidence, certainty_ids, no_topic, posteriors, chosen = self._decide(run, always)
        answers = Prediction(self.topics, topic_ids, confidence, certainty_ids, no_topic, chosen)
        if top > 1:
            answers.next_ids, answers.next_probabilities = _runners_up(posteriors, answers, top - 1)
        return answers

    def _decide(self, run: Run, always: bool) -> Decisions:
        texts, scorer = scan_run(run, self.alphabet), self.scorer
        scores, known = (
            scorer.score_occurrences(texts) if type(scorer) is WordScores else scorer.score(texts.batch())
        )
        return self.decider.decide(scores, known, always)


def from_bytes(data: bytes) -> Model:
    return read_model(io.BytesIO(data), "The data")


def read_model(file: BinaryIO, name: str) -> Model:
    model = Model(**vars(model_file.read_parts(file, name)))
    # This builds the indexes and loads the compiled loops, which spares the first call.
    with until_compiling():
        model.predict([UNCOMMON_ARABIZI])
    return model


def _runners_up(posteriors: NDArray, given: Prediction, count: int) -> tuple[NDArray, NDArray]:
    readable = (given.topic_ids >= 0) | given.no_topic
    others = np.where(given.chosen | ~readable[:, None], -1, posteriors[:, :-1])
    ids = np.argsort(-others, axis=1, kind="stable")[:, : min(count, len(given.topics) - 1)]
    chances = np.rint(np.take_along_axis(others, ids, axis=1) * CONFIDENCE_STEPS) / CONFIDENCE_STEPS
    return np.where(chances < 0, -1, ids).astype(np.int32), np.maximum(chances, 0)
