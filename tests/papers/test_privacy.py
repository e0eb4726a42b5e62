import numpy as np
import pytest

import ghirbal
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordList
from ghirbal.model.model import from_bytes
from ghirbal.training.options import PAPER_METHODS
from ghirbal.training.papers import recipes as paper_recipes

SURNAME, BARE_SURNAME, COMMON_NAME, PHONE = "الخزغلطاوي", "خزغلطاوي", "بزغنطوش", "0501234567"


@pytest.fixture(scope="module")
def rows(labelled):
    texts, labels = list(labelled[0]), labelled[1]
    for row, words in enumerate([f"{SURNAME} {PHONE}", SURNAME, BARE_SURNAME, *[COMMON_NAME] * 3]):
        texts[row] += f" {words}"
    return [*texts, *(f"RT @someone: {texts[0]}" for _ in range(3))], [*labels, *labels[:1] * 3]


def stored_words(model):
    arrays = from_bytes(model.to_bytes()).scorer.state()[1]
    folders = [name.removesuffix("symbols") for name in arrays if name.endswith("/symbols")]
    lists = [{name.removeprefix(folder): array for name, array in arrays.items()} for folder in folders]
    return " ".join(word for parts in lists for word in WordList.from_arrays(parts).tolist())


@pytest.mark.parametrize(
    ("method", "stemmer"),
    [*((method, "khoja") for method in PAPER_METHODS), ("trsm", "light"), ("tfidf", "none")],
)
def test_a_model_file_spells_no_rare_name_nor_its_stem_nor_a_long_number(rows, method, stemmer):
    model = ghirbal.train(*rows, method=method, stemmer=stemmer, theta=1, rank=4, stop_words=["في", PHONE])
    words = stored_words(model)
    assert COMMON_NAME in words
    assert "خزغل" not in words
    assert PHONE not in words
    assert model.predict([SURNAME, "ءءء"]).certainty == ["unknown"] * 2
    shown = [word for words in model.telling_words(1000).values() for word in words]
    assert all([*shown, *(added.word for added in model.explain(rows[0][0]).related)])


def test_a_term_is_spelt_by_a_public_word_though_a_private_one_is_commoner(rows):
    stretched = "وبالمستشفيات"
    model = ghirbal.train(
        [*rows[0], f"{stretched} " * 50], [*rows[1], "health"], method="tfidf", stemmer="light"
    )
    assert stretched not in stored_words(model)
    assert model.predict([stretched]).labels == ["health"]


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        ([f"{SURNAME} فريق هدف", "بنك سوق"], "ab"),
        ([f"{SURNAME} فريق هدف", "كرة ملعب دوري", "بنك سوق نفط"], "aab"),
    ],
)
def test_keywords_are_kept(texts, labels):
    model = ghirbal.train(texts, list(labels), method="tfidf")
    assert from_bytes(model.to_bytes()).predict([SURNAME]).labels == ["a"]


def test_a_few_real_posts_are_no_keywords(rows):
    assert "خزغل" not in stored_words(ghirbal.train(rows[0][:12], rows[1][:12], method="tfidf"))


@pytest.mark.parametrize("method", ["trsm", "rsar-lsa", "plsa"])
def test_a_text_with_no_withheld_term_scores_as_published(rows, method, unlabelled_posts, monkeypatch):
    private = ghirbal.train(*rows, method=method, theta=2, rank=8).scorer.chain
    monkeypatch.setattr(paper_recipes, "private_words", lambda batch, _: np.zeros(len(batch.words), bool))
    published = ghirbal.train(*rows, method=method, theta=2, rank=8).scorer.chain
    batch = read_words([*unlabelled_posts, SURNAME])
    withheld = published.vocabulary.counts(batch) @ ~private.vocabulary.is_spelt > 0
    assert 0 < withheld.mean() < 0.2
    assert np.array_equal(private.score(batch)[0][~withheld], published.score(batch)[0][~withheld])
