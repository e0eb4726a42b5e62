"""Mark the words that are a query's keywords, or close to them, with bits that a text's words can pool."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.find.query import MOST_KEYWORDS, Query
from ghirbal.analysis.find.word_forms import forms_of
from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.features.vectors import unit

NEAR_COSINE, SYNONYM_COSINE = 0.56, 0.69
NEAR_A_HEAD = 1 << MOST_KEYWORDS
# A word further down the lexicon than this names something specific, and the more so up to the second.
COMMON_RANK, RARE_RANK = 3_000, 13_500


class KeywordMarks:
    """Bit `i` is for the forms of keyword `i`."""

    def __init__(self, query: Query) -> None:
        lexicon, keywords = query.meanings.lexicon, query.keywords.tolist()
        forms = [WordList.of(forms_of(word)) for word in keywords]
        every_form = WordList.joined([WordList.of([]), *forms]).distinct()[0]
        new_forms = every_form.take(lexicon.index.find(every_form) < 0)
        self.index = WordIndex(WordList.joined([lexicon.words, new_forms]))
        self.places = np.append(np.arange(len(lexicon.words), dtype=np.int32), lexicon.find(new_forms))
        """In the lexicon, of each word of `index` or of its core."""
        self.marks = np.zeros(len(self.places) + 1, np.uint16)
        """For each word of `index`, and last for any other."""
        self.synonyms = np.zeros_like(self.marks)
        """Likewise, with bit `i` for the synonyms of keyword `i` as well as its forms."""

        bits = 1 << np.arange(len(keywords))
        if keywords:
            products = lexicon.project(self.places, unit(lexicon.embed(query.keywords)).T)
            norms = lexicon.norms[self.places]
            self.marks[:-1][products[:, query.is_head].max(axis=1) > NEAR_COSINE * norms] = NEAR_A_HEAD
            self.synonyms[:-1] = (products > SYNONYM_COSINE * norms[:, None]) @ bits
        for bit, (words, is_head) in enumerate(zip(forms, query.is_head.tolist(), strict=True)):
            self.marks[self.index.find(words)] |= 1 << bit | NEAR_A_HEAD * is_head
            self.synonyms[self.index.find(words)] |= 1 << bit

        is_new = (lexicon.index.find(query.keywords) < 0) & ~np.array([*map(str.isdigit, keywords)], np.bool_)
        self._all, self._heads, self._new = (
            int(bits @ chosen) for chosen in (bits > 0, query.is_head, is_new)
        )
        ranks = [self.index.find(words).min() for words in forms] or [0]
        self.rarity = float(np.interp(np.log1p(ranks).mean(), np.log([COMMON_RANK, RARE_RANK]), [0, 1]))

    def keep_near(self, keywords: int) -> None:
        """Leave near only the forms and synonyms of the keywords with these bits."""
        self.marks[self.synonyms & keywords == 0] &= NEAR_A_HEAD - 1

    def have_head(self, marks: NDArray[np.uint16]) -> NDArray[np.bool_]:
        return marks & self._heads > 0

    def have_near_word(self, marks: NDArray[np.uint16]) -> NDArray[np.bool_]:
        return marks >= NEAR_A_HEAD

    def quote_query(self, marks: NDArray[np.uint16]) -> NDArray[np.bool_]:
        """Which texts have all of the keywords, or one that the lexicon lacks, such as a name."""
        return ((marks & self._all == self._all) & (self._all > 0)) | (marks & self._new > 0)
