import pytest

from ghirbal.arabic.negation import Negators
from ghirbal.arabic.negation_rules import negation_rules
from ghirbal.arabic.texts import read_words

NEGATORS = Negators(negation_rules())


def governed(*texts):
    occurrences = read_words(texts).occurrences()
    places = NEGATORS.scopes(occurrences).governed.ravel()
    return " ".join(occurrences.words.take(places[places >= 0]).tolist())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("لا أنصح به", "انصح"),
        ("لم يكن الأداء رائعا", "الاداء رائعا"),
        ("الأكل مش زاكي والمكان حلو", "زاكي"),
        ("مو غالي بس بطيء", "غالي"),
        ("ليس نظيفا ولا مريحا", "نظيفا مريحا"),
        ("ماعجبنيش", "ماعجبنيش"),
        ("قرار غير موفق", "موفق"),
        ("ما شاء الله جميل", ""),
        ("ما أجمل الصباح", ""),
        ("لا إله إلا الله", ""),
        ("كل ما تحب", ""),
        ("لا، ممتاز", ""),
        ("مراكش جميلة", ""),
    ],
)
def test_negators_govern_the_words_after_them(text, words):
    assert governed(text) == words


def test_a_scope_ends_with_its_text():
    assert governed("قلت له مش", "جميل", "", "لا") == ""
