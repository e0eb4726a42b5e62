import sys
import unicodedata

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghirbal.arabic import tokenize
from ghirbal.arabic.alphabet import Alphabet, default_alphabet
from ghirbal.arabic.texts import locate_words, read_words
from ghirbal.errors import InputError, LimitError
from ghirbal.limits import MAX_TEXT_BYTES

seeded = settings(derandomize=True, max_examples=300, deadline=None)
TRICKY = "الويىؤئءأآةهـ ﷺﻻ#@_./:&;\\nrtRTw1٣🇹🇳⚽\N{ARABIC HAMZA ABOVE}\N{ARABIC SHADDA}\N{ZERO WIDTH JOINER}"
any_text = st.text() | st.text(TRICKY)
ASSIGNED = [
    chr(code) for code in range(sys.maxunicode) if unicodedata.category(chr(code))[:2] not in "Cn Co Cs"
]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("ذَهَبَ الطَّالِبُ", "ذهب الطالب"),
        ("ﻛﺘﺎﺏ ﻻ", "كتاب لا"),
        ("الريـــاضة", "الرياضه"),
        ("کیمیاء ڨابس", "كيمياء قابس"),
        ("إلى آخر أمل", "الي اخر امل"),
        ("٧۷7 ７", "777 7"),
        ("رااااائع gooooal", "رائع goal"),
        ("الله ممتاز 1000 اللللله", "الله ممتاز 1000 الله"),
        ("فوز🏆كبير👍🏽🇹🇳🇲🇦", "فوز 🏆 كبير 👍 🇹🇳 🇲🇦"),
        ("نعم،لا؛ربما؟", "نعم لا ربما"),
        ("#دوري_الأبطال", "دوري الابطال"),
        ("عام2024م عبرTwitter Café", "عام 2024 م عبر twitter cafe"),
        ("RT @a_b: خبر", "خبر"),
        ("خبر HTTPS://x.org/a?b=1 www.x.org pic.x.com/Ab1 هام", "خبر هام"),
        ("https://x.org/wiki/تونس https://t.co/abcخبر", "خبر"),
        ("and/or 3.5", "and or 3 5"),
        ("سطر\\nثان &amp; ثالث", "سطر ثان ثالث"),
        ("محمدﷺ", "محمد صلي الله عليه وسلم"),
        ("ٱلْكِتَٰبُ لَهُۥ شَيْـًٔا", "الكتب له شيئا"),
        ("\ud83dخبر\0عاجل", "خبر عاجل"),
        ("", ""),
    ],
)
def test_words(typed, words):
    assert tokenize(typed) == words.split()


def test_no_mark_or_control_splits_a_word():
    marks = [c for c in ASSIGNED if unicodedata.category(c) in ("Mn", "Me", "Cf")]
    marks += [chr(code) for code in (*range(0xFC5E, 0xFC64), *range(0xFE70, 0xFE80)) if code != 0xFE75]
    assert [hex(ord(mark)) for mark in marks if tokenize(f"كت{mark}ب") != ["كتب"]] == []


def test_every_arabic_letter_reads_like_its_decomposition():
    letters = [c for c in ASSIGNED if unicodedata.name(c, "").startswith("ARABIC L")]
    for letter in letters:
        if " " not in (parts := unicodedata.normalize("NFKD", letter)):
            assert tokenize(f"س{letter}ل") == tokenize(f"س{parts}ل"), hex(ord(letter))


def test_a_text_of_nothing_but_long_ligatures_fits():
    assert len(tokenize("ﷺ" * 5000)) == 20_000


def test_normalising_any_character_twice_changes_nothing():
    words = tokenize(" ".join(ASSIGNED))
    assert tokenize(" ".join(words)) == words


@seeded
@given(any_text)
def test_normalising_twice_changes_nothing(text):
    words = tokenize(text)
    assert tokenize(" ".join(words)) == words


@seeded
@given(any_text)
def test_each_word_is_located_where_it_was_typed(text):
    located = locate_words(text)
    assert [word for word, _, _ in located] == tokenize(text)
    assert all(0 <= start < end <= len(text) for _, start, end in located)


def test_a_place_covers_the_marks_of_its_word():
    text = "😀 #فَازَ، الفريقُﷻ"
    assert [text[start:end] for _, start, end in locate_words(text)] == ["😀", "فَازَ", "الفريقُ", "ﷻ", "ﷻ"]


def words_of(batch):
    words = np.array(batch.words.tolist(), object)[batch.word_ids]
    return [part.tolist() for part in np.split(words, batch.text_starts[1:])[:-1]]


@pytest.mark.parametrize(
    "column",
    [
        list,
        tuple,
        iter,
        lambda texts: np.array(texts, object),
        pd.Series,
        lambda texts: pd.Series(texts, dtype=object, index=range(len(texts), 0, -1)),
        lambda texts: pd.Series(texts, dtype="string[python]"),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pd.Series(texts, dtype=pd.ArrowDtype(pa.string())),
        lambda texts: pd.Series(texts).values,
        pl.Series,
        lambda texts: pl.concat([pl.Series(["قبل", *texts[:3]]), pl.Series(texts[3:])])[1:],
        lambda texts: pl.Series(texts, dtype=pl.Categorical),
        lambda texts: pa.array(["قبل", *texts])[1:],
        lambda texts: pa.array(texts, pa.string_view()),
        lambda texts: pa.array(texts).dictionary_encode(),
        lambda texts: pa.chunked_array([texts[:3], [], texts[3:]], pa.large_string()),
    ],
)
def test_every_kind_of_column_reads_alike(column):
    texts = ["فاز الفريق فاز", None, "", "سعر النفط " * 40] * 500
    assert words_of(read_words(column(texts))) == [tokenize(text) for text in texts[:4]] * 500


@seeded
@given(st.lists(any_text | st.text(TRICKY).map("http://x.y/{}".format), min_size=1))
def test_utf8_reads_like_strings(texts):
    assert words_of(read_words(pa.array(texts))) == words_of(read_words(texts))


@pytest.mark.parametrize("count", [0, 3, 500])
def test_a_polars_column_is_read_without_pyarrow(monkeypatch, count):
    monkeypatch.delattr(pl.Series, "to_arrow")
    assert words_of(read_words(pl.Series([None, "فاز"] * count, dtype=str))) == [[], ["فاز"]] * count
    assert words_of(read_words(pl.Series([""] * count, dtype=str))) == [[]] * count


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<p dir="rtl">فاز<br />الفريق<LF><a href="/خبر">اليوم</a></p>', "فاز الفريق اليوم"),
        ("l&#39;eau &#x1F600; &#", "l eau"),
        ("a<b and c>d <مهم> <3 <b", "a b and c d مهم 3 b"),
    ],
)
def test_html_is_not_words(text, words):
    assert tokenize(text) == words.split()


def test_an_alphabet_of_format_1_still_reads_words_in_tags():
    arrays = default_alphabet().arrays()
    assert words_of(read_words(["<br>"], Alphabet.from_arrays(arrays))) == [[]]
    del arrays["skips_html"]
    assert words_of(read_words(["<br>"], Alphabet.from_arrays(arrays))) == [["br"]]


def test_a_null_hides_the_bytes_under_it():
    _, offsets, data = pa.array(["سر", "علن"]).buffers()
    column = pa.Array.from_buffers(pa.string(), 2, [pa.py_buffer(b"\x02"), offsets, data])
    assert words_of(read_words(column)) == [[], ["علن"]]


def test_many_runs_share_one_list_of_words():
    batch = read_words([f"كلمة {number % 7}" for number in range(40_000)])
    assert len(batch.words) == 8
    assert words_of(batch)[-1] == ["كلمه", str(39_999 % 7)]


@pytest.mark.parametrize(
    "texts", ["نص", np.array("نص"), pd.DataFrame({"text": ["نص"]}), None, [b"bytes"], [["نص"]]]
)
def test_what_is_no_column_of_texts_is_refused(texts):
    with pytest.raises(InputError):
        read_words(texts)


@pytest.mark.parametrize("column", [list, pa.array, pl.Series])
def test_a_text_past_the_limit_is_refused_by_number(column):
    longest = "نص" * (MAX_TEXT_BYTES // 4)
    assert len(read_words(column([longest]))) == 1
    with pytest.raises(LimitError, match="Text 3,001 has"):
        read_words(column(["نص"] * 3000 + [longest + "a"]))
