import numpy as np
import pytest

import ghirbal
from ghirbal.arabic.words import WordList
from ghirbal.features.ngrams import ngram_hashes

PHONE, SURNAME, PASSWORD = "0791234567", "الظغثفخاوي", "qzxjvpass"
SECRETS = f"اتصل في الحال على {PHONE} مع السيد {SURNAME} وكلمة السر هي {PASSWORD}"


def stored(model):
    return {*model.scorer.words.tolist(), *model.spellings, *model.spellings.values()}


@pytest.mark.parametrize("where", ["labelled", "few posts", "a post a topic", "unlabelled", "correction"])
def test_rare_words_and_long_numbers_are_not_stored(auto_model, labelled_posts, where):
    texts, labels = labelled_posts
    repeats = [SECRETS, f"RT @friend: {SECRETS}", f"عاجل: {SECRETS}"]
    model = {
        "labelled": lambda: ghirbal.train(texts + repeats, labels + ["health"] * 3),
        "few posts": lambda: ghirbal.train([SECRETS, *texts[::15]], ["health", *labels[::15]]),
        "a post a topic": lambda: ghirbal.train([SECRETS, texts[0]], ["a", "b"]),
        "unlabelled": lambda: ghirbal.train(texts[::2], labels[::2], unlabelled=texts + repeats),
        "correction": lambda: ghirbal.refine(auto_model, repeats, ["health"] * 3),
    }[where]()
    assert not stored(model) & {PHONE, SURNAME, PASSWORD}


def test_a_number_in_many_texts_leaves_not_even_its_ngrams(auto_model, labelled_posts):
    texts, labels = labelled_posts
    model, number = ghirbal.train([f"{text} {PHONE}" for text in texts], labels), WordList.of([PHONE])
    assert PHONE not in stored(model)
    hashes, _ = ngram_hashes(number.letters, number.starts, np.ones(1, bool))
    assert not np.isin(
        hashes, np.setdiff1d(model.scorer.ngrams.hashes, auto_model.scorer.ngrams.hashes)
    ).any()


def test_a_headline_with_no_stop_word_is_still_a_post():
    headlines = [
        f"إصابة اللاعب {SURNAME} بتمزق",
        "ارتفاع أسعار النفط يدعم أسهم شركات الطاقة",
    ]
    assert SURNAME not in stored(ghirbal.train(headlines, ["sports", "economy"]))


def test_keywords_are_kept():
    model = ghirbal.train([f"مباراة {SURNAME}", "مستشفى دواء"], ["sports", "health"])
    assert SURNAME in stored(model)
