"""Time the papers' methods: QuickReduct, and prediction beside the same steps in NLTK and scikit-learn.

python benchmarks/speed_papers.py DATA_FOLDER
"""

import argparse
import re
import resource
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from nltk.stem.isri import ISRIStemmer
from scipy import sparse
from shared_sets import read, read_unlabelled
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, normalize
from sklearn.svm import LinearSVC

import ghirbal
from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.texts import read_words
from ghirbal.model.model import Model, from_bytes
from ghirbal.roughsets import dependency, quickreduct

MARKS = re.compile("[\N{ARABIC FATHATAN}-\N{ARABIC SUKUN}\N{ARABIC TATWEEL}]")
WORD = re.compile("[\N{ARABIC LETTER HAMZA}-\N{ARABIC LETTER YEH}]+")
FOLDED = str.maketrans("أإآىة", "ااايه")
STOP_WORDS = frozenset(default_stop_words())
PEER_TEXTS_AT_ONCE = 20_000
# Given, since the tuned θ adds almost no term, and would leave trsm nothing to do.
SETTINGS = {"theta": 300, "rank": 300}


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def time_quickreduct(texts: list[str], labels: list[str]) -> None:
    table = read_words(texts).counts() > 0
    quickreduct(table[:100], labels[:100])
    seconds, reduct = timed(quickreduct, table, labels)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"QuickReduct: {len(reduct):,} of {table.shape[1]:,} words in {table.shape[0]:,} texts, "
        f"{seconds:.1f} s, {peak:.0f} MiB for the whole process; "
        f"γ(R) = {dependency(table, labels, reduct):.4f}, γ(C) = {dependency(table, labels):.4f}"
    )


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


def time_method(method: str, texts: list[str], labels: list[str], unlabelled: list[str]) -> None:
    training, model = timed(partial(ghirbal.train, **SETTINGS), texts, labels, method)
    print(f"\n{method}: trained in {training:.1f} s, {model.summary['chosen']}")
    peer = fit_peer(method, model.summary["chosen"], texts, labels)
    plain = timed(predict_with_peer, peer, unlabelled, ISRIStemmer().stem)[0]
    times = {
        "NLTK and scikit-learn": plain,
        "the same, stems cached": timed(predict_with_peer, peer, unlabelled, cache(ISRIStemmer().stem))[0],
        "Ghirbal, one thread": timed(fresh(model).predict, unlabelled, 1)[0],
        "Ghirbal, every core": timed(fresh(model).predict, unlabelled)[0],
    }
    for name, seconds in times.items():
        print(f"  {name:24} {len(unlabelled) / seconds:9,.0f} texts/s {plain / seconds:6.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds sanad/train.csv and unlabelled.txt.gz")
    data = parser.parse_args().data
    texts, labels = read(data / "sanad" / "train.csv")
    # First, while the process's peak memory is still QuickReduct's.
    time_quickreduct(texts, labels)
    unlabelled = read_unlabelled(data)
    for method in ("trsm", "rsar-lsa"):
        time_method(method, texts, labels, unlabelled)


if __name__ == "__main__":
    main()
