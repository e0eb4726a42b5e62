"""Time the papers' methods: QuickReduct, and prediction beside the same steps in NLTK and scikit-learn."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from nltk.stem.isri import ISRIStemmer
from scipy import sparse
from shared_sets import read
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, normalize
from sklearn.svm import LinearSVC
from timing import Bench, duration, heading, in_new_process, peak_memory, posts, rate, row, run_tables, times

import ghirbal
from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.texts import read_words
from ghirbal.model.model import Model, from_bytes
from ghirbal.roughsets import quickreduct

MARKS = re.compile("[\N{ARABIC FATHATAN}-\N{ARABIC SUKUN}\N{ARABIC TATWEEL}]")
WORD = re.compile("[\N{ARABIC LETTER HAMZA}-\N{ARABIC LETTER YEH}]+")
FOLDED = str.maketrans("أإآىة", "ااايه")
STOP_WORDS = frozenset(default_stop_words())
TEXTS, PEER_TEXTS_AT_ONCE = 25_000, 20_000
# Given, since the tuned θ adds almost no term, and would leave trsm nothing to do.
SETTINGS = {"theta": 300, "rank": 300}


def time_quickreduct(bench: Bench) -> tuple[str, ...]:
    texts, labels = read(bench.data / "sanad/train.csv")
    table = read_words(texts).counts() > 0
    quickreduct(table[:100], labels[:100])
    seconds = bench.seconds(lambda: quickreduct(table, labels))
    return f"{table.shape[1]:,} words of {table.shape[0]:,} texts", duration(seconds), peak_memory()


def analyser(stem: Callable[[str], str]) -> Callable[[str], list[str]]:
    def roots(text: str) -> list[str]:
        words = WORD.findall(MARKS.sub("", text))
        return [stem(word) for word in words if word.translate(FOLDED) not in STOP_WORDS]

    return roots


def upper_approximation(training_counts: sparse.csr_matrix, theta: int) -> FunctionTransformer:
    present = training_counts.sign()
    related = (present.T @ present >= theta).astype(np.float32).tocsr()
    idf = np.log10(present.shape[0] / np.asarray(present.sum(axis=0)).ravel())

    def enrich(counts: sparse.csr_matrix) -> sparse.csr_matrix:
        own = counts @ sparse.diags(idf)
        smallest, has_terms = np.zeros(own.shape[0]), np.diff(own.indptr) > 0
        smallest[has_terms] = np.minimum.reduceat(own.data, own.indptr[:-1][has_terms])
        added = (counts @ related).sign() > counts.sign()
        return normalize(own + sparse.diags(smallest) @ added @ sparse.diags(idf / (1 + idf)))

    return FunctionTransformer(enrich)


def fit_peer(method: str, chosen: dict[str, Any], texts: list[str], labels: list[str]) -> Pipeline:
    """Only prediction is timed, so the reduct is Ghirbal's."""
    counter = CountVectorizer(analyzer=analyser(cache(ISRIStemmer().stem)))
    counts = counter.fit_transform(texts)
    if method == "trsm":
        stages = [upper_approximation(counts, chosen["theta"])]
    else:
        reduct = quickreduct(counts > 0, labels)
        select = FunctionTransformer(lambda matrix: matrix[:, reduct])
        stages = [select, TfidfTransformer(), TruncatedSVD(chosen["rank"], random_state=0), Normalizer()]
    return make_pipeline(counter, make_pipeline(*stages, LinearSVC(dual=True, tol=0.1)).fit(counts, labels))


def predict_with_peer(peer: Pipeline, texts: list[str], stem: Callable[[str], str]) -> None:
    peer[0].set_params(analyzer=analyser(stem))
    for first in range(0, len(texts), PEER_TEXTS_AT_ONCE):
        peer.predict(texts[first : first + PEER_TEXTS_AT_ONCE])


def fresh(model: Model) -> Model:
    """A copy that remembers no word from an earlier call."""
    return from_bytes(model.to_bytes())


def time_method(bench: Bench, method: str) -> None:
    labelled, texts = read(bench.data / "sanad/train.csv"), posts(bench.data, TEXTS)
    model = ghirbal.train(*labelled, method, **SETTINGS)
    model.predict(texts[:100])
    peer = fit_peer(method, model.summary["chosen"], *labelled)
    stemmers = (ISRIStemmer().stem, cache(ISRIStemmer().stem))
    plain, cached = (bench.seconds(partial(predict_with_peer, peer, texts, stem)) for stem in stemmers)
    ours = (bench.seconds(partial(fresh(model).predict, texts, threads)) for threads in (1, 2))
    cells = (f"{rate(TEXTS, seconds)} ({times(plain / seconds)})" for seconds in ours)
    row(f"`{method}`", rate(TEXTS, plain), rate(TEXTS, cached), *cells)


def methods(bench: Bench) -> None:
    heading(
        "Method, texts/s", "Peer", "Peer with stems cached", "Ghirbal, one thread", "Ghirbal, two threads"
    )
    for method in ("trsm", "rsar-lsa"):
        time_method(bench, method)


def reduct(bench: Bench) -> None:
    heading("QuickReduct", "Time", "Peak memory")
    row(*in_new_process(time_quickreduct, bench))


if __name__ == "__main__":
    run_tables(__doc__, methods, reduct)
