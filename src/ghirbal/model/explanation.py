"""Why a text got its topic."""

from dataclasses import dataclass

import numpy as np

from ghirbal.arabic.texts import locate_words, read_words
from ghirbal.labels import NO_TOPIC_ID, Label, Topic
from ghirbal.model.parts import ModelParts
from ghirbal.model.prediction import CERTAINTIES, Prediction
from ghirbal.model.scorer import Contributions
from ghirbal.notebook import html_table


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
    predicted: Label
    confidence: float
    certainty: str
    no_topic: bool
    """The text was read and fits no topic. An unknown text without this has no known word."""
    no_topic_probability: float
    explained: Topic | None
    """Whose score is taken apart: the likeliest topic given, or for a text of no topic the nearest one."""
    score: float
    baseline: float
    additive: bool
    runner_up: Topic | None
    """The likeliest topic that was not given."""
    runner_up_confidence: float
    words: list[WordShare]
    related: list[RelatedWord]

    def _repr_html_(self) -> str:
        answer = "no topic" if self.no_topic else f"{self.predicted}, {self.confidence:.1%}, {self.certainty}"
        parts = [(one.word, "", one.share) for one in self.words]
        parts += [(one.word, one.source, one.share) for one in self.related]
        return html_table(answer, ["Word", "Through", f"Share in {self.explained}"], parts)


def explain(model: ModelParts, text: str, always: bool = False, topic: Topic | None = None) -> Explanation:
    batch = read_words([text], model.alphabet)
    text = text if isinstance(text, str) or len(batch.word_ids) == 0 else str(text)
    scores, (known,) = scored = model.scorer.score(batch)
    decided = model.decider.decide(*scored, always)
    answer, posteriors = Prediction(model.topics, *decided[:4], decided.chosen), decided.posteriors[0]
    others = [
        place
        for place in np.argsort(-posteriors[:-1], kind="stable")
        if known and not answer.chosen[0, place]
    ]

    spans = [(start, end) for _, start, end in locate_words(text, model.alphabet)]
    explained, score, (shares, related, baseline) = None, 0.0, Contributions(np.zeros(len(spans)), [], 0.0)
    if known:
        place = answer.topic_ids[0] if topic is None else model.topics.index(topic)
        place = others[0] if place == NO_TOPIC_ID else place
        column = int(np.argmax(np.where(model.decider.topic_of_column == place, scores[0], -np.inf)))
        explained, score = model.topics[place], scores[0, column]
        shares, related, baseline = model.scorer.shares(batch, column)

    # One typed ligature can hold several words.
    by_span = dict.fromkeys(spans, 0.0)
    for span, share in zip(spans, shares, strict=True):
        by_span[span] += float(share)
    return Explanation(
        text=text,
        predicted=answer.labels[0],
        confidence=float(answer.confidence[0]),
        certainty=CERTAINTIES[answer.certainty_ids[0]],
        no_topic=bool(answer.no_topic[0]),
        no_topic_probability=round(float(posteriors[-1]), 6),
        explained=explained,
        score=float(score),
        baseline=float(baseline),
        additive=model.scorer.additive,
        runner_up=model.topics[others[0]] if others else None,
        runner_up_confidence=round(float(posteriors[others[0]]), 6) if others else 0.0,
        words=[WordShare(text[start:end], start, end, share) for (start, end), share in by_span.items()],
        related=[
            RelatedWord(model.spellings.get(word, word), text[slice(*spans[source])], float(share))
            for word, source, share in sorted(related, key=lambda item: -abs(item[2]))
        ],
    )
