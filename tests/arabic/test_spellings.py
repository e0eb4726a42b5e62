import polars as pl
import pytest

from ghirbal.arabic import tokenize
from ghirbal.arabic.spellings import hashtags, typed_spellings


@pytest.mark.parametrize("column", [list, pl.Series])
def test_the_commonest_spelling_wins_whatever_its_diacritics(column):
    texts = ["مدرسه مدرسه", "مَدرسة", "مدرسـة", None, "في مدرسةٍ"]
    assert typed_spellings(["مدرسه", "غائب", "مدرسه"], column(texts)) == ["مدرسة", "غائب", "مدرسة"]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("جميييييلة", "جميلة"),
        ("ﻣﺪﺭﺳﺔ", "مدرسة"),
        ("iPhone", "iPhone"),
        ("ا\u0654مل", "أمل"),
        ("1000", "1000"),
    ],
)
def test_a_spelling_is_plain(typed, shown):
    assert typed_spellings(tokenize(typed), [typed]) == [shown]


def test_a_ligature_of_several_words_spells_none_of_them():
    assert typed_spellings(tokenize("ﷺ"), ["ﷺ"]) == tokenize("ﷺ")


def test_nothing_gives_nothing():
    assert typed_spellings([], ["نص"]) == []
    assert typed_spellings(["نص"], []) == ["نص"]
    assert hashtags([]) == []


def test_hashtags_leave_out_links_entities_and_repeats():
    texts = ["https://x.co/a#part &#x645; #صِحة #صحة#علاج", None]
    assert hashtags(texts) == [["#صحة", "#علاج"], []]
