"""Latin letters and negation, through training, saving and prediction."""

import pickle
from itertools import product

import numpy as np
import pytest

import ghirbal

SUBJECTS = ["فيلم الأسبوع", "أكل البيت", "فندق المطار", "كتاب التاريخ", "برنامج الصباح", "مكان الحفل"]
OPINIONS = {
    "good": ["جميل", "رائع", "ممتاز", "حلو", "مفيد", "أعجبني", "أنصح به", "حبيته"],
    "bad": ["سيء", "فاشل", "ممل", "مقرف", "مزعج", "زفت", "أكرهه", "قبيح"],
}


@pytest.fixture(scope="module")
def sentiment():
    rows = [(" ".join(pair), label) for label, words in OPINIONS.items() for pair in product(SUBJECTS, words)]
    return pickle.loads(pickle.dumps(ghirbal.train(*zip(*rows, strict=True))))


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("le vaccin contre la grippe à l'hôpital", "health"),
        ("lhopital manque de medicaments", "health"),
        ("el mostachfa fih atibba w marda", "health"),
        ("el la3ibin rab7ou el mobarat", "sports"),
        ("the doctor treats cancer patients", "health"),
    ],
)
def test_a_model_trained_on_arabic_reads_latin_letters(auto_model, text, topic):
    assert pickle.loads(pickle.dumps(auto_model)).predict([text], always=True).labels == [topic]


def test_negation_reverses_praise_and_blame(sentiment):
    plain = ["أنصح به", "المطعم حلو", "حبيته", "المطعم سيء", "رائع"]
    negated = ["لا أنصح به", "المطعم مش حلو", "ماحبيتهش", "المطعم مو سيء", "ما شاء الله رائع"]
    assert sentiment.predict(plain).labels == ["good", "good", "good", "bad", "good"]
    assert sentiment.predict(negated).labels == ["bad", "bad", "bad", "good", "good"]


@pytest.mark.parametrize("text", ["مش حلو مش حلو ولا رائع", "حلو، لا مش حلو", "ماحبيتهش 7ilou", "ليس فاشل"])
def test_explanations_of_negation_add_up(sentiment, text):
    why = sentiment.explain(text)
    assert why.baseline + sum(part.share for part in why.words + why.related) == pytest.approx(
        why.score, abs=1e-5
    )


def test_an_answer_does_not_depend_on_the_batch(sentiment):
    texts = ["مش", "حلو", "الأكل مش حلو", "", "ma3ajabnich el film", "ماحبيتهش", "film 7elou", "مش حلو"]
    alone = np.vstack([sentiment.posteriors([text]) for text in texts])
    assert np.array_equal(sentiment.posteriors(texts), alone)


def test_topic_models_ignore_negation(auto_model):
    assert auto_model.scorer.negation is None
    assert auto_model.predict(["لا أحب كرة القدم"], always=True).labels == ["sports"]


def test_refining_keeps_negation_and_arabizi(sentiment):
    refined = ghirbal.refine(sentiment, ["متى يفتح المطعم"], ["question"])
    assert refined.predict(["الفيلم مش حلو", "momtaz"]).labels == ["bad", "good"]
