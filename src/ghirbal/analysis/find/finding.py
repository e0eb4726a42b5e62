"""`find`: only the posts on one subject."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from ghirbal.analysis.find.found import Found
from ghirbal.analysis.find.query import read_query
from ghirbal.analysis.find.search import CorpusSearch, Search, check_top
from ghirbal.arabic.buffers import Texts
from ghirbal.corpus.columns import as_column
from ghirbal.corpus.corpus import Corpus
from ghirbal.files.table import BATCH_ROWS

if TYPE_CHECKING:
    from ghirbal.analysis.columns import Column
    from ghirbal.analysis.shares.pipeline import By

# More texts than this are searched a part at a time, and nothing of them is kept.
MOST_TEXTS_KEPT = 1_000_000

_last_search: CorpusSearch | None = None


def find(
    query: str | Iterable[str],
    texts: Texts | Corpus,
    top: int | None = None,
    *,
    words: bool = False,
    by: "By" = None,
    dates: "Column | None" = None,
) -> Found:
    """The texts on a subject, best first. `query` is a few words, a sentence or a list of example posts.

    `"a phrase"` must be there, `-word` must not, and `OR` joins alternatives. Plain words go by meaning,
    unless `words` is set. It chooses how many to return, unless `top` says. `by` and `dates` are as in
    `shares`, and give the result its `counts`.

    >>> find("كرة القدم", ["ارتفع سعر النفط", "فاز المنتخب في المباراة", "لقاح جديد"]).texts
    ['فاز المنتخب في المباراة']
    """
    asked, counting = read_query(query, words), by is not None or dates is not None
    check_top(top, counting)
    found = _search_of(texts).find(asked, words=words, top=top)
    if not counting:
        return found
    from ghirbal.analysis.find.counts import count_by

    own_dates = texts.dates if isinstance(texts, Corpus) and isinstance(by, str) else None
    return replace(found, by_group=count_by(found, by, own_dates if dates is None else dates))


def _search_of(texts: Texts | Corpus) -> Search:
    """The last search again if the texts are the same. They are compared, since a list can change."""
    global _last_search
    corpus = texts if isinstance(texts, Corpus) else Corpus(as_column(texts).clone())
    if len(corpus) > MOST_TEXTS_KEPT and corpus is not texts:
        return Search(lambda: corpus.texts.to_frame("text").iter_slices(BATCH_ROWS), "text")
    search = _last_search
    if not (
        search and search.corpus.stop_words == corpus.stop_words and search.corpus.texts.equals(corpus.texts)
    ):
        search = _last_search = CorpusSearch(corpus)
    return search
