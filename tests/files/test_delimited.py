import csv
import gzip
import io
import sys

import pytest

from ghirbal.errors import InputError
from ghirbal.files import open_table, read_labelled

HEADER = ["id", "text", "label"]
ROWS = [
    ["1800000000000000001", "سجل اللاعب هدفا في الشوط الأول", "رياضة"],
    ["1800000000000000002", 'قال الوزير: "الميزانية جاهزة", ثم غادر; مسرعا', "اقتصاد"],
    ["1800000000000000003", "البنك يرفع الفائدة\nللمرة الثانية هذا العام", "اقتصاد"],
    ["0042", "تعادل الفريقان في مباراة الذهاب", "رياضة"],
]
TEXTS, LABELS = [row[1] for row in ROWS], [row[2] for row in ROWS]


def table(rows, **dialect):
    written = io.StringIO()
    csv.writer(written, **dialect).writerows(rows)
    return written.getvalue()


def rows_of(path, **options):
    return [list(row) for row in open_table(path, **options).read().rows()]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
@pytest.mark.parametrize("header", [[HEADER], []])
def test_any_separator_and_encoding(save, separator, encoding, header):
    assert rows_of(save(table(header + ROWS, delimiter=separator), "posts.txt", encoding)) == ROWS


CLEAN = table([HEADER, *ROWS])
AS_SAVED = {
    "line feeds": table([HEADER, *ROWS], lineterminator="\n"),
    "carriage returns": CLEAN.replace("\r\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "all quoted": table([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "title": "تقرير الشهر,,\n,,\n" + CLEAN,
    "title that is a usual name": "Tweets\n\n" + CLEAN,
    "notes": "Source,Tweets\nDate,2026-01-01\n" + CLEAN,
    "declared separator": "sep=;\n" + table([HEADER, *ROWS], delimiter=";"),
    "Arabic semicolons": table([HEADER, *ROWS], delimiter="؛"),
    "title and no header": "تقرير الشهر,,\n" + table(ROWS),
    "title, a gap and no header": "تقرير الشهر\n\n" + table([row[1:] for row in ROWS]),
    "empty rows": table([HEADER, [], *ROWS[:2], ["", " ", ""], [" "], *ROWS[2:], []]),
    "spaces": table([[" ID", " Text ", "LABEL "], *[[*row[:2], f"{row[2]}\xa0 "] for row in ROWS]]),
    "spaces after separators": "".join(
        ", ".join(table([[cell]]).strip() for cell in row) + "\n" for row in [HEADER, *ROWS]
    ),
    "trailing separators": table([HEADER, *[[*row, ""] for row in ROWS]]),
    "joined files": table([HEADER, *ROWS[:2]]) + "\ufeff" + table([HEADER, *ROWS[2:]]),
    "Arabic names": table([["الرقم", "نص التغريدة", "الفئة"], *ROWS]),
    "pandas index": table([["", *HEADER], *[[place, *row] for place, row in enumerate(ROWS)]]),
    "quotes escaped by Spark": CLEAN.replace('""', '\\"'),
}


@pytest.mark.parametrize("kind", AS_SAVED)
def test_files_as_people_save_them(save, kind):
    labelled = read_labelled(save(AS_SAVED[kind]))
    assert (labelled.texts, labelled.labels, labelled.rows) == (TEXTS, LABELS, [1, 2, 3, 4])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(monkeypatch, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(CLEAN.encode())), "utf-8"))
    assert rows_of("-") == ROWS


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1256"])
def test_streaming_loses_no_row(save, small_chunks, separator, encoding):
    source = open_table(save(table([HEADER, *ROWS * 30], delimiter=separator), encoding=encoding))
    batches = list(source.batches())
    assert len(batches) > 5
    assert [list(row) for batch in batches for row in batch.rows()] == ROWS * 30


@pytest.mark.parametrize(
    "texts",
    [
        ['"هدف في آخر دقيقة', "النفط يرتفع اليوم", 'قال "نعم للسلام'],
        ['"هدف في آخر دقيقة', "النفط يرتفع اليوم", 'قال نعم للسلام"'],
        ['"كله بين علامتين"', '"أوله" فقط بين علامتين', 'شاشة 27" جديدة'],
    ],
)
@pytest.mark.parametrize("line", ["{label}\t{text}\n", "{text}\t{label}\n"])
def test_quotes_that_are_text(save, pairs, texts, line):
    expected = list(zip(texts, ["pos", "neg", "pos"], strict=True))
    content = "".join(line.format(text=text, label=label) for text, label in expected)
    assert pairs(save(content, "posts.tsv")) == expected


def test_stray_quotes_far_into_a_file(save, pairs, small_chunks):
    texts = (
        ["نص عادي بلا علامات"] * 90 + ['"بداية بلا نهاية'] + ["نص عادي آخر هنا"] * 90 + ['نهاية بلا بداية"']
    )
    assert pairs(save("".join(f"neg\t{text}\n" for text in texts), "posts.tsv")) == [
        (t, "neg") for t in texts
    ]


def test_a_quote_that_is_never_closed_swallows_no_row(save, pairs):
    path = save('text,label\n"نص مفتوح,أ\nنص ثان,ب\n"نص, ثالث",ج\n')
    assert pairs(path) == [('"نص مفتوح', "أ"), ("نص ثان", "ب"), ("نص, ثالث", "ج")]


@pytest.mark.parametrize(
    "lines",
    [
        ["فاز الفريق, وخسر الآخر", "ارتفع الذهب, وانخفض النفط"],
        ["السعر 1,500 ريال فقط", "الراتب 9,000 درهم شهريا", "بلغ 2,300 نقطة أمس"],
        ['"بداية اقتباس', "سطر; فيه | فواصل، كثيرة", 'نهاية اقتباس"', '"سطر كامل"'],
        ["عاجل, تعليق", "سطر بلا فاصلة", "[خبر] من العاصمة"],
        ["كلمة"],
        ["like, comment, share", "فاز الفريق اليوم", "ارتفع الذهب أمس"],
        ["فاز الفريق اليوم", "new, post", "ارتفع الذهب أمس", "هبط النفط"],
        ["فاز الفريق؛ وخسر الآخر", "ارتفع الذهب؛ وانخفض النفط"],
    ],
)
def test_plain_lines_stay_whole(save, pairs, lines):
    assert pairs(save("\r\n".join(lines) + "\n\n", "posts.txt")) == [(line, None) for line in lines]


def test_one_column_with_a_header(save):
    assert rows_of(save('Text\nأهلا, بكم\n""\n\n"سطر\nوسطر"\n')) == [["أهلا, بكم"], [""], ["سطر\nوسطر"]]


def test_rows_without_a_text_or_label_stay(save):
    path = save("id,text,label\n1,,أ\n2,نص بلا تصنيف,\n3,نص بلا فاصلة أخيرة\n")
    assert rows_of(path) == [["1", None, "أ"], ["2", "نص بلا تصنيف", None], ["3", "نص بلا فاصلة أخيرة", None]]


@pytest.mark.parametrize(
    ("broken", "line"),
    [
        ("9,نص, بفاصلة بلا علامات,أ\n", 152),
        ("9,نص مكسور\nعلى سطرين,أ\n", 153),
        ('9,"نص مقطو', 152),
        ("9", 152),
    ],
)
def test_a_broken_record_is_reported_with_its_line(save, small_chunks, broken, line):
    with pytest.raises(InputError, match=f"posts.csv, line {line}: the row has"):
        rows_of(save(table([HEADER, *ROWS * 30]) + broken))


def test_first_bytes_that_look_compressed(save):
    assert rows_of(save("id,text\nx^2,نص\n")) == [["x^2", "نص"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode()[:-3], "line 6: the file is cut off in the middle of a letter"),
        (CLEAN.encode().replace(b"0042", b"\xff"), "line 6: the bytes are not valid utf-8"),
        (CLEAN.encode().replace("هدفا".encode(), b"\xd9\x87\xd8"), "damaged"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
        (gzip.compress(CLEAN.encode())[:-20], "cut-off gzip"),
        (b"%PDF-1.7 ...", "is a PDF"),
        (b"PK\x03\x04 and no more", "cut-off zip"),
        (b"PAR1 and no more", "cut-off Parquet"),
        (b" \n\n", "is empty"),
    ],
)
def test_what_cannot_be_read_names_the_cause(save, content, message):
    with pytest.raises(InputError, match=message):
        rows_of(save(content))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent.csv: No such file"):
        open_table(tmp_path / "absent.csv")


def test_a_quoted_cell_with_an_indented_line_is_one_cell(save):
    rows = [["1", "عنوان الخبر\n\tوتفاصيله هنا"], ["2", "خبر آخر"]]
    assert rows_of(save(table([["id", "text"], *rows], delimiter="\t"), "posts.tsv")) == rows


@pytest.mark.parametrize(
    "above", ["tweet_body\n", "0\n", "تقرير الشهر\n\nالنص\n", "تقرير الشهر,\n,\ntweet,\n", ""]
)
def test_the_header_of_one_column_is_no_text(save, pairs, above):
    assert pairs(save(f"{above}{TEXTS[0]}\n{TEXTS[3]}\n")) == [(TEXTS[0], None), (TEXTS[3], None)]


def test_a_name_above_plain_lines_is_no_text(save, pairs):
    assert pairs(save(f"clean_text\n{TEXTS[0]}\n", "posts")) == [(TEXTS[0], None)]
    assert pairs(save(f"hello\n{TEXTS[0]}\n", "posts")) == [("hello", None), (TEXTS[0], None)]


@pytest.mark.parametrize(
    "first",
    [
        [("😂😂", "فكاهة")],
        [("جميل!", "فن")],
        [("جميل", "فن"), ("رائع جدا", "مدح")],
        [("wow", "رياضة")],
        [(TEXTS[0], None)],
    ],
)
def test_an_odd_first_row_is_neither_header_nor_title(save, pairs, first):
    rows = [*first, *zip(TEXTS, LABELS, strict=True)]
    assert pairs(save(table(rows))) == rows


def test_a_skipped_title_and_blank_lines_are_told(save, caplog):
    caplog.set_level("INFO", "ghirbal")
    rows_of(save(AS_SAVED["title and no header"]))
    assert 'skipped "تقرير الشهر" as a title' in caplog.text
    assert rows_of(save(f"{TEXTS[0]}\n\n \n{TEXTS[3]}\n", "posts.txt")) == [[TEXTS[0]], [TEXTS[3]]]
    assert "skipped blank lines: 2" in caplog.text


def test_keywords_with_no_header(save, pairs):
    rows = [("كرة", "رياضة"), ("هدف", "رياضة"), ("بنك", "اقتصاد"), ("نفط", "اقتصاد")]
    assert pairs(save(table(rows))) == rows


def test_a_first_row_with_no_label_in_a_double_spaced_file(save, pairs):
    rows = [(TEXTS[0], None), *zip(TEXTS, LABELS, strict=True)]
    assert pairs(save(table(rows).replace("\r\n", "\n\n"))) == rows


@pytest.mark.parametrize("separator", ",;")
def test_every_line_quoted_whole(save, pairs, separator):
    content = '"id,text,label"\n"1,فاز النادي,رياضة"\n"2,""نعم, ارتفع الذهب"",اقتصاد"\n'
    expected = [("فاز النادي", "رياضة"), (f"نعم{separator} ارتفع الذهب", "اقتصاد")]
    assert pairs(save(content.replace(",", separator))) == expected


def test_quoted_sentences_with_commas_are_one_column(read):
    texts = ["like, comment, share", "فاز النادي بالكأس", "ارتفع سعر الذهب"]
    assert read("".join(f'"{text}"\n' for text in texts), "posts.csv").texts == texts


def test_question_marks_in_place_of_letters(read):
    with pytest.raises(InputError, match="saved in the wrong encoding"):
        read("text\n???? FIFA ??? ?????\n??? ?????? 2025\n", "posts.csv")
    assert len(read("text\nلماذا?? ??\nwhy???? really\n", "posts.csv").texts) == 2
