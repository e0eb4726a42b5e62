import pytest

from ghirbal.errors import InputError
from ghirbal.files import open_table

TEXT = "قال الوزير إن الميزانية جاهزة في موعدها"
LINK = "https://example.com/" + "status/1800000000000000001/" * 40


def mostly_ascii(*texts):
    return "link,text\n" + "".join(f"{LINK},{text}\n" for text in texts)


def texts_of(path, **options):
    return open_table(path, **options).read()["text"].to_list()


@pytest.mark.parametrize("rows", [1, 30])
@pytest.mark.parametrize(
    "text",
    [TEXT, "لا", "بِسْمِ اللَّهِ", "\u200fشاهد", "café très réussi مرحبا", "«عاجل» — قال…", "نكتة " + "ه" * 40],
)
def test_windows_1256_however_short(save, text, rows):
    assert texts_of(save(mostly_ascii(*[text] * rows), encoding="cp1256")) == [text] * rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("text", ["نص", "نص\x81", "ههههه ~~~ ||| ♥♥♥ ـــ ٪٪"])
def test_untidy_utf8_is_never_taken_for_windows_1256(save, encoding, text):
    assert texts_of(save(f"id\ttext\tnote\n00\t{text}\tx\n01\t\t\n", encoding=encoding)) == [text, None]


def test_big_endian_utf16(save):
    assert texts_of(save(f"\ufefftext\n{TEXT}", encoding="utf-16-be")) == [TEXT]


@pytest.mark.parametrize("encoding", ["iso-8859-6", "cp720", "utf-16-le", "utf-16-be", "utf-32"])
def test_another_encoding_is_refused_until_it_is_named(save, encoding):
    path = save(mostly_ascii(TEXT), encoding=encoding)
    with pytest.raises(InputError, match="--encoding"):
        texts_of(path)
    assert texts_of(path, encoding=encoding) == [TEXT]


def test_an_encoding_that_is_not_for_text(save):
    with pytest.raises(InputError, match='no encoding "zip"'):
        texts_of(save(TEXT), encoding="zip")


@pytest.mark.parametrize("text", [TEXT, "nice 😂😂 one"])
def test_a_bad_byte_anywhere_never_garbles_utf8(save, text):
    sound = mostly_ascii(text, text).encode()
    for place in [20, *range(len(sound) - len(text.encode()), len(sound))]:
        with pytest.raises(InputError, match="--encoding"):
            texts_of(save(sound[:place] + b"\x92" + sound[place:]))


@pytest.mark.parametrize(
    ("first", "later", "message"),
    [("utf-8", "cp1256", "the bytes are not valid utf-8"), ("cp1256", "utf-8", "this line is UTF-8")],
)
def test_another_encoding_further_down_is_not_garbled(save, small_chunks, first, later, message):
    with pytest.raises(InputError, match=f"line 151: {message}"):
        texts_of(save(f"{TEXT}\n".encode(first) * 150 + f"{TEXT}\n".encode(later)))
