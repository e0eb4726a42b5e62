import subprocess
import sys

import numpy as np
import pytest

import ghirbal
from ghirbal.arabic.texts import read_words
from ghirbal.model import chain
from ghirbal.model.chain import Chain
from ghirbal.training.options import CLASSIFIERS, PAPER_METHODS


def scores(model, texts):
    return model.scorer.chain.score(read_words(texts))[0]


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("method", PAPER_METHODS)
def test_a_text_scores_the_same_in_any_batch(method, classifier, trained, labelled, monkeypatch):
    model, texts = trained(method, classifier), labelled[0]
    together = scores(model, texts)
    assert np.array_equal(together[:20], np.vstack([scores(model, [text]) for text in texts[:20]]))
    monkeypatch.setattr(chain, "TEXTS_AT_ONCE", 7)
    assert np.array_equal(together[::-1], scores(model, texts[::-1]))
    assert len(model.predict([])) == 0


def test_saved_models_answer_alike_in_a_fresh_process_without_scikit_learn(trained, labelled, tmp_path):
    texts = labelled[0][:5]
    for method in PAPER_METHODS:
        trained(method, "nb").save(tmp_path / method)
    script = (
        "import sys, ghirbal\n"
        f"for method in {PAPER_METHODS}: print(ghirbal.load(method).predict({texts!a}).confidence.tolist())\n"
        "assert 'sklearn' not in sys.modules"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    expected = [str(trained(method, "nb").predict(texts).confidence.tolist()) for method in PAPER_METHODS]
    assert printed.splitlines() == expected


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_a_words_share_is_the_fall_without_it(method, trained):
    model, words = trained(method), ["أسعار", "في", "المباراة", "الحكومة", "أسعار"]
    explanation = model.explain(" ".join(words))
    without = scores(model, [" ".join(other for other in words if other != word) for word in words])
    falls = explanation.score - without[:, model.topics.index(explanation.predicted)]
    assert [word.share for word in explanation.words] == pytest.approx(falls / [2, 1, 1, 1, 2])


def test_a_long_text_has_exact_shares_for_its_strongest_words(trained, labelled, monkeypatch):
    model, text = trained("tfidf"), " ".join(labelled[0][:40])
    every = np.array([word.share for word in model.explain(text).words])
    monkeypatch.setattr(chain, "COUNTS_IN_COPIES", 1)
    some = np.array([word.share for word in model.explain(text).words])
    assert 0 < np.count_nonzero(some) < np.count_nonzero(every) / 2
    assert some[some != 0] == pytest.approx(every[some != 0])
    assert some.argmax() == every.argmax()


def test_added_terms_are_shown_as_words_with_their_source():
    texts = ["عرض الأفلام", "عروض الأفلام", "سعر النفط", "أسعار النفط"]
    labels = ["cinema", "cinema", "economy", "economy"]
    model = ghirbal.train(texts, labels, method="trsm", theta=2)
    (related,) = model.explain("في العرض").related
    assert (related.word, related.source) == ("الأفلام", "العرض")
    assert related.share > 0
    assert model.explain(texts[0]).related == []
    assert ghirbal.train(texts, labels, method="tfidf").explain("العرض").related == []


@pytest.mark.parametrize("method", ["tfidf", "rsar", "lsa"])
def test_telling_words_lead_to_their_topic(method, trained):
    model = trained(method)
    for topic, words in model.telling_words(3).items():
        assert model.predict([" ".join(words)]).labels == [topic]


def damaged(array):
    yield array.astype(np.int8)
    yield array[..., None]
    if array.size:
        for value in (np.nan, np.inf) if array.dtype.kind == "f" else (-1, 2**31 - 1):
            yield np.full_like(array, np.array(value).astype(array.dtype))


@pytest.mark.parametrize("method", ["trsm", "rsar-lsa", "lda"])
def test_damaged_arrays_are_refused(method, trained):
    settings, arrays = trained(method, "nb", theta=2).scorer.chain.state()
    for name in (name for name in arrays if "/stemmer/" not in name):
        with pytest.raises(ValueError, match="missing"):
            Chain.from_state(settings, {key: array for key, array in arrays.items() if key != name})
        for array in damaged(arrays[name]):
            if name == "vocabulary/frequencies" and array.min() == 2**31 - 1:
                continue
            with pytest.raises(ValueError, match="array"):
                Chain.from_state(settings, arrays | {name: array})


@pytest.mark.parametrize(
    ("method", "name", "change"),
    [
        ("trsm", "weighting/starts", np.flip),
        ("trsm", "weighting/added", lambda added: added[:-1]),
        ("trsm", "weighting/idf", lambda idf: idf[:-1]),
        ("trsm", "vocabulary/spellings/spellings", lambda letters: letters[:-1]),
        ("rsar", "selection/columns", np.zeros_like),
        ("lsa", "latent-space/basis", lambda basis: basis[:, 1:]),
        ("plsa", "topic-mixture/term_weights", lambda weights: weights[1:]),
    ],
)
def test_arrays_that_do_not_fit_together_are_refused(method, name, change, trained):
    settings, arrays = trained(method, "nb", theta=2).scorer.chain.state()
    with pytest.raises(ValueError, match=r"array|twice|outside"):
        Chain.from_state(settings, arrays | {name: change(arrays[name])})


def test_stages_in_another_order_are_refused(trained):
    settings, arrays = trained("lsa").scorer.chain.state()
    with pytest.raises(ValueError, match="stages"):
        Chain.from_state(settings | {"stages": settings["stages"][::-1]}, arrays)
