"""What a query asks for: a direction among the lexicon's vectors, and its own words in all their forms."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.refusals import refusal
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordList
from ghirbal.corpus.meanings import Meanings, packaged_meanings
from ghirbal.errors import InputError
from ghirbal.features.vectors import unit

# A longer query is taken as examples of the subject, whose own words need not come back.
MOST_KEYWORDS = 8
LEAST_CONTENT = 0.5
QUERY_SHOWN = 60


@dataclass(frozen=True, eq=False)
class Query:
    meanings: Meanings
    direction: NDArray[np.float32]
    """Of length 1, or 0 if the lexicon has none of its words."""
    keywords: WordList
    """Examples have none."""
    is_head: NDArray[np.bool_]
    """Which keywords name the subject."""

    @property
    def is_phrase(self) -> bool:
        """Whether its words narrow one another, as in الجرعة الثالثة. In a list, each names the subject."""
        later = self.keywords.tolist()[1:]
        is_pair = len(later) == 1 and not later[0].startswith("وال")
        return is_pair or any(word.startswith(("ال", "لل")) for word in later)

    @classmethod
    def of(cls, query: str | Iterable[str]) -> "Query":
        if not isinstance(query, Iterable) or isinstance(query, bytes):
            raise InputError(f"The query {query!r:.{QUERY_SHOWN}} is not a string or a list of posts.")
        texts = [query] if isinstance(query, str) else list(query)
        batch, meanings = read_words(texts), packaged_meanings()
        unweighted = meanings.with_fillers()
        counted = unweighted.content(batch.words) > 0
        if not counted.any():
            raise refusal("empty_query", query=" ".join(map(str, texts))[:QUERY_SHOWN])
        # Someone who asks for posts on love or on fear means those words.
        if meanings.content(batch.words)[counted].mean() < LEAST_CONTENT:
            meanings = unweighted

        vectors = meanings.vectors(batch.words)
        if counted.sum() > MOST_KEYWORDS and vectors.any():
            direction = unit(unit(batch.presence() @ vectors).sum(axis=0))
            return cls(meanings, direction, WordList.of([]), np.zeros(0, np.bool_))
        places = np.flatnonzero(counted)[:MOST_KEYWORDS]
        keywords = batch.words.take(places)
        is_head = _heads(keywords.tolist()) if len(texts) == 1 else np.ones(len(places), np.bool_)
        return cls(meanings, unit(vectors[places].sum(axis=0)), keywords, is_head)


def _heads(words: list[str]) -> NDArray[np.bool_]:
    """In a construct phrase, such as أسعار النفط, it is the definite noun that names the subject.

    >>> _heads(["ارتفاع", "اسعار", "الوقود", "مصر"]).tolist(), _heads(["صحه", "مرض"]).tolist()
    ([False, False, True, True], [True, True])
    """
    definite = [word.startswith(("ال", "وال")) for word in words]
    return np.array([is_so or not any(definite[place:]) for place, is_so in enumerate(definite)], np.bool_)
