"""Why a text got its topic."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ghirbal.arabic.texts import locate_words, read_words
from ghirbal.model.prediction import CERTAINTIES, Topic

if TYPE_CHECKING:
    from ghirbal.model.model import Model


@dataclass(frozen=True)
class WordShare:
    """A word as it was typed, at `text[start:end]`, and what it adds to the topic's score."""

    word: str
    start: int
    end: int
    share: float


@dataclass(frozen=True)
class RelatedWord:
    """A word that is not in the text. Enrichment brought it in through the typed word `source`."""

    word: str
    source: str
    share: float


@dataclass(frozen=True)
class Explanation:
    """If `additive`, `baseline` and the shares of `words` and `related` add up to `score`.

    If not, a word's share is how far the score falls when that word is left out.
    """

    text: str
    predicted: Topic | None
    confidence: float
    certainty: str
    score: float
    baseline: float
    additive: bool
    runner_up: Topic | None
    runner_up_confidence: float
    words: list[WordShare]
    related: list[RelatedWord]


def explain(model: "Model", text: str) -> Explanation:
    batch = read_words([text], model.alphabet)
    text = text if isinstance(text, str) or len(batch.word_ids) == 0 else str(text)
    scores, known = model.scorer.score(batch)
    decided = model.calibration.decide(scores, known)
    spans = [(start, end) for _, start, end in locate_words(text, model.alphabet)]
    best, second = np.argsort(-scores[0], kind="stable")[:2]
    shares, related, baseline = (
        model.scorer.shares(batch, best) if known[0] else (np.zeros(len(spans)), [], 0)
    )

    # One typed ligature can hold several words.
    by_span = dict.fromkeys(spans, 0.0)
    for span, share in zip(spans, shares, strict=True):
        by_span[span] += float(share)
    return Explanation(
        text=text,
        predicted=model.topics[best] if known[0] else None,
        confidence=float(decided.confidence[0]),
        certainty=CERTAINTIES[decided.certainty_ids[0]],
        score=float(scores[0, best]) if known[0] else 0.0,
        baseline=float(baseline),
        additive=model.scorer.additive,
        runner_up=model.topics[second] if known[0] else None,
        runner_up_confidence=round(float(decided.probabilities[0, second]), 6),
        words=[WordShare(text[start:end], start, end, share) for (start, end), share in by_span.items()],
        related=[
            RelatedWord(word, text[slice(*spans[source])], float(share))
            for word, source, share in sorted(related, key=lambda item: -abs(item[2]))
        ],
    )
