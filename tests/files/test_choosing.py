"""The rows, text and date of files that no platform's table describes."""

import csv
import io

import pytest

from ghirbal.files import FileError

TEXTS = [
    "تأهل النادي إلى نصف النهائي أمس",
    "تراجع سعر القمح في الأسواق العالمية",
    "حملة تطعيم جديدة في المدارس",
    "أمطار غزيرة تغلق الطريق الساحلي",
]
A, B, C, D = TEXTS
LONGER = [f"{text[::-1]} {text[1::2]} {text[::2]} وغير ذلك" for text in TEXTS]
ENGLISH = [
    f"The {word} was in the news all through this long week" for word in ["club", "wheat", "school", "road"]
]
NAMES = ["نور بنت سعيد", "سامي عبد الله", "هدى أحمد علي", "عمر بن خالد"]
DAYS = [f"2024-11-2{day} 10:00:00" for day in range(4)]
RECORDS = [{"id": place, "words": text} for place, text in enumerate(TEXTS)]


def table(columns):
    csv.writer(written := io.StringIO()).writerows([columns, *zip(*columns.values(), strict=True)])
    return written.getvalue()


@pytest.mark.parametrize(
    "columns",
    [
        {"text": ENGLISH, "translation": TEXTS},
        {"id": "1234", "user_description": LONGER, "words": TEXTS},
        {"post": [LONGER[0]] * 4, "comment": TEXTS},
        {"text": TEXTS, "quoted_text": LONGER, "notes": LONGER},
        {"id": "1234", "html": [f"<p>{text}</p>" for text in TEXTS], "plain": TEXTS},
        {"title": [text[:11] for text in TEXTS], "التفاصيل": TEXTS},
        {"الاسم": NAMES, "ما رأيك في الخدمة الجديدة؟": TEXTS},
        {"المرسل": NAMES, "الموضوع": TEXTS},
        {"Review Title": NAMES, "Review Text": TEXTS, "Developer Reply Text": LONGER},
        {"text": [A, "تراجع سعر…", C, D], "full_text": ["", B, "", ""]},
        {"text": [A, "RT @x: تراجع…", C, D], "retweeted_status.full_text": ["", B, "", ""]},
        {"body": [A, B, "", ""], "message": ["", "", C, D]},
        {"title": [*NAMES[:3], D], "selftext": [*TEXTS[:3], ""], "id": "1234"},
        {
            "Timestamp": ["2024/11/23 9:00:00 PM GMT+3"] * 4,
            "ما اسمك الكامل؟": ["نور", "سامي"] * 2,
            "ما الذي يشغل بالك هذه الأيام؟": TEXTS,
        },
    ],
    ids=",".join,
)
def test_the_text(read, columns):
    assert read(table(columns), "posts.csv").texts == TEXTS


def test_posts_in_latin_letters_beside_arabic_names(read):
    assert read(table({"author": NAMES, "comment": ENGLISH}), "posts.csv").texts == ENGLISH


@pytest.mark.parametrize(
    "document",
    [
        {
            "message": "تمت العملية بنجاح",
            "result": {"page": {"items": RECORDS}},
            "errors": [{"text": "None at all"}],
        },
        {"description": " ".join(LONGER), "users": [{"name": name} for name in NAMES], "rows": RECORDS},
        [
            {"message": "تمت العملية بنجاح", "data": RECORDS[:1]},
            {"message": "تمت العملية بنجاح", "data": RECORDS[1:]},
        ],
        {"train": RECORDS[:2], "test": RECORDS[2:]},
        {"رياضة": [A, B], "أخرى": [C, D]},
        {"hits": {"hits": [{"_id": "a", "_source": record} for record in RECORDS]}},
        [
            {"title": name, "comments": RECORDS[start : start + 2]}
            for name, start in [(NAMES[0], 0), (NAMES[1], 2)]
        ],
        [{"id": 1, "versions": [{"at": 1}, {"words": text}]} for text in TEXTS],
        [{"text": text, "tokens": [{"text": word} for word in text.split()]} for text in TEXTS],
        [RECORDS[:2], RECORDS[2:]],
        [[text, "أ"] for text in TEXTS],
        {"values": [[1, text, "أ"] for text in TEXTS]},
        [
            {"text": text, "link": {"full_text": other}}
            for text, other in zip(TEXTS, LONGER[::-1], strict=True)
        ],
        {f"post-{record['id']}": record for record in RECORDS},
        [{"Item": {key: {"S": "x"} for key in "abcdefghi"} | {"words": {"S": text}}} for text in TEXTS],
    ],
)
def test_the_rows(read, document):
    assert read(document).texts == TEXTS


def test_texts_in_another_list_are_named_and_can_be_asked_for(read):
    posts = [{"text": text, "comments": [{"body": one} for one in LONGER[:2]]} for text in TEXTS]
    source = read(posts)
    assert (source.texts, source.said["records_left_out"]["paths"]) == (TEXTS, ["comments.body"])
    assert read(posts, text="comments.body").texts == LONGER[:2] * 4


@pytest.mark.parametrize(
    ("others", "name"),
    [
        (["user_created", "usercreatedts", "scraped_at", "updated_at"], "tweetcreatedts"),
        (["تاريخ الانضمام", "وقت الجمع"], "تاريخ النشر"),
        (["created_at"], "published_at"),
        (["author.created_at"], "when"),
    ],
)
def test_the_date(read, others, name):
    content = table({"text": TEXTS} | dict.fromkeys([*others, name], DAYS))
    assert read(content, "posts.csv").date_column == name
    assert read(content, "posts.csv", date=others[0]).date_column == others[0]
    assert read(content, "posts.csv", date="").date_column is None


def test_numbers_and_join_dates_are_not_the_date(read):
    content = table({"id": ["1732356000"] * 4, "text": TEXTS, "user_joined": DAYS, "times_seen": "1234"})
    assert read(content, "posts.csv").date_column is None


def test_a_refusal_lists_the_columns_as_data(read):
    with pytest.raises(FileError) as refused:
        read(table({"id": "1234", "one": TEXTS, "two": TEXTS[::-1]}), "posts.csv")
    assert (refused.value.kind, refused.value.values["columns"]) == ("several_columns", ["id", "one", "two"])


GARBLINGS = {
    "Latin-1": lambda text: text.encode().decode("latin-1"),
    "Mac Roman": lambda text: text.encode().decode("mac_roman"),
    "bytes": lambda text: repr(text.encode()),
    "escapes": lambda text: text.encode("unicode_escape").decode(),
    "entities": lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    "Takeout": lambda text: f'{{"text":"{text[:5]}"}},{{"text":"{text[5:]}"}}',
}


@pytest.mark.parametrize("kind", GARBLINGS)
def test_garbled_texts_are_repaired_and_counted(read, kind):
    sound = ["déjà vu à l'été", "C:\\new <b>", "😂"]
    source = read(table({"id": "1234567", "words": [*map(GARBLINGS[kind], TEXTS), *sound]}), "posts.csv")
    assert (source.texts, source.said["repaired"]["count"]) == (TEXTS + sound, 4)


@pytest.mark.parametrize(("written", "opened"), [("utf-8", "cp1256"), ("cp1256", "cp1252")])
def test_texts_beyond_repair_are_refused(read, written, opened):
    content = table({"text": [text.encode(written).decode(opened) for text in TEXTS]})
    with pytest.raises(FileError, match="in the wrong encoding"):
        read(content, "posts.csv")
    assert len(read(content, "posts.csv", encoding="utf-8").texts) == 4


@pytest.mark.parametrize("above", [1, 30])
def test_rows_above_a_header_stay(read, workbook, above):
    rows = [*[(A, "أ")] * above, ("text", "label"), (B, "ب"), (C, "أ")]
    for source in [read("".join(f"{a},{b}\n" for a, b in rows), "posts.csv"), read(workbook(Data=rows))]:
        assert source.rows.rows() == [row for row in rows if row[0] != "text"]
        assert source.said["repeated_headers"]["count"] == 1


@pytest.mark.parametrize("lines", [["Good morning", A, B], [A, "النص", B], [A, B, "text", C]])
def test_a_text_is_not_taken_for_the_header(read, lines):
    assert read("\n".join(lines), "posts.csv").texts == lines


def test_a_guessed_header_is_quoted_and_can_be_overruled(read):
    assert read(f"hello\n{A}\n", "posts.csv").said["guessed_header"]["header"] == "hello"
    assert read(f"hello\n{A}\n", "posts.csv", no_header=True).texts == ["hello", A]


def test_a_line_that_a_spreadsheet_quoted_whole(read):
    assert read(f'id,text\n1,{A}\n"2,""{B}, {C}"""\n' + f"3,{D}\n" * 3, "posts.csv").texts[1] == f"{B}, {C}"


def test_the_separator_can_be_named(read):
    assert read(f"1~{A}\n2~{B}\n", "posts.txt", separator="~").texts == [A, B]
    assert read(f"1\t{A}\n2\t{B}\n", "posts.tsv", separator="none").texts == [f"1\t{A}", f"2\t{B}"]
    with pytest.raises(FileError, match="not one character"):
        read(A, "posts.txt", separator="::")


@pytest.mark.parametrize("line", ["{id},{text}", "{text},{label}", "{id};{text};{label}"])
def test_two_stray_quotes_swallow_no_row(read, line):
    texts = [A, f'"{B}', C, f'{D}"', B]
    rows = [line.format(id=place, text=text, label="أب"[place % 2]) for place, text in enumerate(texts)]
    source = read("\n".join([line.format(id="id", text="text", label="label"), *rows]), "posts.csv")
    assert (source.texts, source.said["stray_quotes"]["count"]) == (texts, 3)


@pytest.mark.parametrize("text", [f"{A}\n1,500 ريال", f"{A}, نعم\n{B}", f"{A},نعم\n{B}"])
@pytest.mark.parametrize("other", [{"id": "1234"}, {"label": "أبأب"}])
def test_a_cell_of_several_lines_with_commas_is_one_row(read, text, other):
    texts = [text, B, C, D]
    assert read(table(other | {"text": texts}), "a.csv").texts == texts
    assert read(table({"text": texts} | other), "a.csv").texts == texts


@pytest.mark.parametrize(
    "decorated",
    [
        lambda text: f"\x1b[2J\x9b\u202e {text}",
        lambda text: text + " 😂😂❤️🔥👨‍👩‍👧 ★☆✨⬅️⏰" * 4,
        lambda text: "\u064e\u0651".join(text),
        lambda text: text + " https://t.co/aB3xZ9qK #عاجل_الآن #KSA_2030 @aBc_12 !!!" * 2,
    ],
    ids=["control characters", "emoji", "diacritics", "links and hashtags"],
)
def test_decorated_texts_are_not_taken_for_garbled(read, decorated):
    texts = [*map(decorated, TEXTS)]
    assert read(table({"id": "1234", "text": texts}), "posts.csv").texts == texts
