"""How a group's posts write a stem: in which form, and in which phrase, as كرة is in كرة القدم."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.telling import are_spelt

# The stretches of up to three words that begin or end with a word, as offsets from it.
WINDOWS = ((0,), (0, 1), (-1, 0), (0, 1, 2), (-2, -1, 0))


def usual_phrases(corpus: Corpus, rows: NDArray, groups: NDArray, terms: pl.DataFrame) -> pl.DataFrame:
    """`terms` with two more columns, of places among the corpus's words. `groups` are those of `rows`.

    `word` is the group's commonest form of the stem, bare if it can be. `phrase` is the longest that has the
    stem in over half of its uses, and twice at least, or else the word alone. It ends in no stop word.
    """
    posts, stem_ids = corpus.bodies.take(rows), corpus.stems.ids
    is_edge = (stem_ids >= 0) & are_spelt(posts.words)
    is_bare = _are_bare(corpus)
    owners = np.repeat(np.arange(len(posts), dtype=np.int32), posts.lengths())
    uses = pl.DataFrame({"group": groups[owners], "term": stem_ids[posts.word_ids]}).with_row_index("at")
    uses = uses.join(terms.select("group", "term").with_row_index("place"), on=["group", "term"])
    at, places = uses["at"].to_numpy().astype(np.int64), uses["place"].to_numpy()
    starts, ends = posts.text_starts[owners[at]], posts.text_starts[owners[at] + 1]
    totals = np.bincount(places, minlength=len(terms))

    phrases: list[list[int]] = [[] for _ in range(len(terms))]
    for window in WINDOWS:
        fits = (at + window[0] >= starts) & (at + window[-1] < ends)
        words = posts.word_ids[at[fits, None] + window]
        whole = is_edge[words[:, 0]] & is_edge[words[:, -1]]
        found, forms, counts = _commonest(places[fits][whole], words[whole], stem_ids, is_bare)
        usual = (2 * counts > totals[found]) & (counts >= min(len(window), 2))
        for place, form in zip(found[usual].tolist(), forms[usual].tolist(), strict=True):
            phrases[place] = form
        if len(window) == 1:
            terms = terms.with_columns(word=forms[:, 0])
    return terms.with_columns(phrase=pl.Series(phrases, dtype=pl.List(pl.Int32)))


def _are_bare(corpus: Corpus) -> NDArray[np.bool_]:
    """Which words have no conjunction or preposition before their stem. The article may stay."""
    words, stems = corpus.bodies.words, corpus.stems.spellings
    initials = words.letters[words.starts[:-1]]
    stem_initials = np.append(stems.letters[stems.starts[:-1]], 0)[corpus.stems.ids]
    return (initials == stem_initials) | (initials == ord("ا"))


def _commonest(
    places: NDArray, words: NDArray, stem_ids: NDArray, is_bare: NDArray
) -> tuple[NDArray, NDArray, NDArray]:
    """Each place, the best form of its commonest run of stems, and how often that run occurs."""
    forms = {f"word {offset}": column for offset, column in enumerate(words.T)}
    stems = {f"stem {offset}": stem_ids[column] for offset, column in enumerate(words.T)}
    best = (
        pl.DataFrame({"place": places, "bare": is_bare[words[:, 0]]} | forms | stems)
        .group_by(pl.all())
        .len()
        .with_columns(uses=pl.sum("len").over("place", *stems))
        .sort("place", "uses", "bare", "len", *forms, descending=[False] + [True] * (3 + len(forms)))
        .unique("place", keep="first", maintain_order=True)
    )
    return best["place"].to_numpy(), best.select(*forms).to_numpy(), best["uses"].to_numpy()
