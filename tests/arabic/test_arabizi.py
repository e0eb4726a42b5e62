import pytest

from ghirbal.arabic.arabizi import Arabizi
from ghirbal.arabic.words import WordList
from ghirbal.features.lexicon import packaged_lexicon


def likeliest(word):
    lexicon, words = packaged_lexicon(), WordList.of([word])
    places, probabilities = lexicon.arabizi.read(words, lexicon.candidates)
    probabilities *= lexicon.find(words) < 0
    return (
        lexicon.words.take([places[0, probabilities.argmax()]]).tolist()[0] if probabilities.any() else None
    )


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("7okouma", "حكومه"),
        ("7kouma", "حكومه"),
        ("yel3ab", "يلعب"),
        ("mostachfa", "مستشفي"),
        ("mustashfa", "مستشفي"),
        ("el9or2an", "القران"),
        ("intikhabat", "انتخابات"),
        ("madrassa", "مدرسه"),
        ("lhopital", "hopital"),
        ("lequipe", "equipe"),
    ],
)
def test_a_word_is_read_as_the_likeliest_known_one(typed, read):
    assert likeliest(typed) == read


@pytest.mark.parametrize(
    "word", ["kale", "tame", "hue", "foie", "balle", "obama", "2024", "ps5", "el", "мир"]
)
def test_other_words_are_not_read_as_arabizi(word):
    assert likeliest(word) is None


def test_french_lies_beside_its_arabic():
    arabic, french = (
        packaged_lexicon().embed(WordList.of(words.split()))
        for words in ("مستشفي لاعب انتخابات صلاه", "hopital joueur electeurs priere")
    )
    assert (french @ arabic.T).argmax(axis=1).tolist() == [0, 1, 2, 3]


def test_a_word_of_endless_readings_still_gets_probabilities():
    words = WordList.of(["ae" * 12, "ae" * 5000])
    probabilities = packaged_lexicon().arabizi.read(words, packaged_lexicon().candidates).probabilities
    assert (probabilities.sum(axis=1) <= 1).all()


@pytest.mark.parametrize("rules", ["", "a>ا", ">ا:0", "ا>a:0", "a>ا:-1"])
def test_malformed_rules_are_refused(rules):
    lexicon = packaged_lexicon()
    with pytest.raises(ValueError, match="malformed"):
        Arabizi(rules, lexicon.foreign)
