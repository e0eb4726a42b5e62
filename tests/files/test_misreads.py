"""Files that would read without an error, and wrongly."""

import csv
import io
import json
import zipfile

import polars as pl
import pytest

from ghirbal.files import FileError, read_labelled, write_table
from ghirbal.files.dates import read_dates
from ghirbal.labels import NO_TOPIC

A, B, C, D = TEXTS = [
    "تأهل النادي إلى نصف النهائي أمس",
    "تراجع سعر القمح في الأسواق العالمية",
    "حملة تطعيم جديدة في المدارس",
    "أمطار غزيرة تغلق الطريق الساحلي",
]


def as_csv(rows, separator=","):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    return file.getvalue()


def times(source):
    return read_dates(source.rows[source.date_column])[0].dt.to_string("%F %R").to_list()


@pytest.mark.parametrize(("inner", "outer"), [",;", ";,", "\t;"])
def test_a_csv_saved_again_with_another_separator(read, inner, outer):
    texts = [f"{A}\n{B}\n\n{C}", f"{B}{outer} {C}{outer} {D}", f'{C} "اليوم"', D]
    lines = as_csv(
        [["n", "رأي", "likes"], *([n, text, 0] for n, text in enumerate(texts))], inner
    ).splitlines()
    resaved = as_csv([[*line.split(outer), "", ""][:3] for line in lines], outer)
    assert [text.replace("\r", "") for text in read(resaved, "a.csv").texts] == texts


def test_a_title_with_commas_is_no_sign_of_that(read):
    rows = "".join(f"{n};{text};\n" for n, text in enumerate(TEXTS))
    assert read(f"Report, March;;\nid;text;note\n{rows}", "a.csv").texts == TEXTS


@pytest.mark.parametrize(
    "header", ["news,Date,Body", "النص,التصنيف,التاريخ", "text,label,date", "Tweet,Class,"]
)
def test_a_second_table_is_refused(read, header):
    with pytest.raises(FileError, match=r"row 301: .* second table"):
        read("label,date,text\n" + f"أ,2025-03-01,{A}\n" * 300 + f"{header}\n{B},ب,2025-03-02\n", "a.csv")


def test_the_same_header_in_another_spelling_is_skipped(read):
    source = read(f"label,text\nأ,{A}\nب,{B}\nLabel, Text\nأ,{C}\ncomment,comment\n", "a.csv")
    assert (source.texts, source.said["repeated_headers"]["count"]) == ([A, B, C, "comment"], 1)


def test_a_text_in_either_of_two_columns(read):
    rows = [[n, *[text, ""][:: 1 if n % 2 else -1]] for n, text in enumerate(TEXTS)]
    assert read(as_csv([["n", "first run", "second run"], *rows]), "a.csv").texts == TEXTS


def test_a_second_column_of_texts_that_starts_late(read, small_chunks):
    rows = [[n, A, ""] for n in range(300)] + [[300, "", B]]
    assert read(as_csv(rows), "a.csv").texts == [A] * 300 + [B]


def test_many_rows_with_no_text_are_counted(read):
    assert read(f"n,text\n1,{A}\n2,\n3,\n", "a.csv").said["empty_texts"]["count"] == 2


def test_a_closed_question_is_no_text(read):
    rows = [[n, TEXTS[n % 2]] for n in range(20)]
    assert read(as_csv([["n", "ماذا تختار"], *rows]), "a.csv").said["few_texts"]["count"] == 2
    assert "few_texts" not in read(as_csv([["n", "text"], *rows]), "a.csv").said


RECORDS = [{"n": n, "avis": text} for n, text in enumerate(TEXTS)]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(json.dumps(RECORDS, indent=1)),
        json.dumps(json.dumps({"items": RECORDS})),
        "\n".join(json.dumps(json.dumps(record)) for record in RECORDS),
        json.dumps([json.dumps(record) for record in RECORDS]),
        json.dumps({"statusCode": 200, "body": json.dumps(RECORDS)}),
    ],
    ids=range(5),
)
def test_json_inside_a_string(read, content):
    assert read(content, "export").texts == TEXTS


def test_hijri_dates_are_not_labels(read):
    source = read(as_csv([text, "1 رمضان 1446هـ"] for text in TEXTS), "a.csv")
    assert (source.label_column, times(source)) == (None, ["2025-03-01 00:00"] * 4)


def test_small_numbers_among_texts_in_a_workbook(read, workbook):
    cells = [1.23e-10, "لا يوجد", "0.10", 0.123456789012]
    rows = read(workbook(a=[("text", "p"), *zip(TEXTS, cells, strict=True)])).rows
    assert rows["p"].to_list() == list(map(str, cells))


def test_an_excel_cell_counts_an_emoji_twice(tmp_path):
    with pytest.raises(FileError, match="longer than"):
        write_table(pl.DataFrame({"text": ["ا" * 32_766 + "😀"]}), tmp_path / "a.xlsx")


def test_a_workbook_with_backslashes_in_its_paths(read, workbook, zipped):

    book = zipfile.ZipFile(workbook(a=[("text",), (A,)]))
    assert read(zipped({name.replace("/", "\\"): book.read(name) for name in book.namelist()})).texts == [A]


def test_telegrams_control_characters_and_rich_messages(read):
    def plain(text):
        return {"type": "plain", "text": text}

    blocks = [
        {"type": "heading", "text": {"type": "concat", "text": [plain("عا"), {"text": plain("جل")}]}},
        {"type": "list", "items": [{"text": plain(B)}, {"blocks": [{"text": plain(C)}]}]},
    ]
    messages = [{"text": f"{A}\2{D} \\x02"}, {"text": "", "rich_message": {"rtl": True, "blocks": blocks}}]
    content = json.dumps({"messages": [one | {"type": "message", "date_unixtime": "1"} for one in messages]})
    assert read(content.replace("\\u0002", "\\x02")).texts == [f"{A} {D} \\x02", f"عاجل\n{B}\n{C}"]


def test_telegrams_pages_with_polls_and_quotes(read):
    def message(day, body):
        return (
            f'<div class="message default"><div class="date" title="{day}.2025 10:00:00"></div>{body}</div>'
        )

    quote = (
        '<div class="from_name">نور via @gif</div><div class="text">قال<blockquote>نعم</blockquote>ثم</div>'
    )
    poll = f'<div class="media_poll"><div class="question bold">{A}</div><div class="answer">لا</div></div>'
    source = read(message("03.04", quote) + message("03.05", poll), "messages.html")
    assert source.rows.select("author", "text").rows() == [("نور", "قال\nنعم\nثم"), ("نور", A)]
    assert times(source) == ["2025-04-03 10:00", "2025-05-03 10:00"]


def test_whatsapp_names_with_quotation_marks(read):
    lines = [f'أبو "علي": {A}', 'نور changed the subject from "a" to "b: c"', f'سامي": {B}', f"“هدى”: {C}"]
    lines += ["غيّرت نور الاسم إلى “أخبار: عاجل”", "نور: مكالمة فيديو لم يتم الرد عليها"]
    lines += [f"أبو علي ”الزعيم“: {A}", f"Ali „Boss“: {B}", f'Abu "Ali: {C}']
    assert read("".join(f"21/03/25 9.29 PM - {line}\n" for line in lines), "a.txt").texts == [A, B, C] * 2


def test_a_whatsapp_stamp_may_name_the_hijri_era(read):
    assert read(f"[15/9/1446 هـ، 9:29:01 م] نور: {A}\n", "a.txt").texts == [A]


@pytest.mark.parametrize("stamp", ["21/03/2025, 9:29:00 PM", "٢١\u200f/٣\u200f/٢٠٢٥، ٩:٢٩:٠٠ م"])
@pytest.mark.parametrize("mark", "\u200e\u200f")
def test_an_arabic_iphones_notices(read, stamp, mark):
    notices = ["أضاف سامي نور", "غادرت هدى", f"مكالمة صوتية، {mark}3 د", "لقد حذفت هذه الرسالة."]
    said = [f"\u200f{A}", f"\u200e#عاجل {B}", f"{C} {mark}لم يتم تضمين الصورة", "غادر الفريق"]
    lines = [*(mark + notice for notice in notices), *said]
    source = read("".join(f"[{stamp}] نور: {line}\n" for line in lines), "_chat.txt")
    assert source.texts == [A, f"#عاجل {B}", C, "غادر الفريق"]


def test_an_edited_post_in_an_x_archive(read, zipped):
    def tweet(number, text, **more):
        return {
            "tweet": {
                "id_str": number,
                "full_text": text,
                "created_at": f"Fri Mar 21 10:00:0{number} +0000 2025",
            }
            | more
        }

    edited = {"initial": {"editTweetIds": ["1", "2"]}}
    tweets = [
        tweet("1", A, edit_info=edited),
        tweet("2", B, edit_info=edited),
        tweet("7", f"{C}…"),
        tweet("5", f"{C} https://t.co/a"),
    ]
    notes = [
        {"noteTweet": {"createdAt": f"2025-03-21T10:00:0{second}.000Z", "core": {"text": f"{C} {end}"}}}
        for second, end in [(4, A), (7, D)]
    ]
    files = {"data/tweets.js": tweets, "data/note-tweet.js": notes}
    archive = zipped({name: f"window.YTD.a.part0 = {json.dumps(values)}" for name, values in files.items()})
    assert read(archive, "x.zip").texts == [B, f"{C} {D}", f"{C} {A}"]


def test_a_photos_credit_is_not_a_feeds_text(read):
    items = "".join(
        f"<item><m:description>{other}</m:description><m:title>صورة</m:title><title>{text}</title></item>"
        for text, other in zip(TEXTS, TEXTS[::-1], strict=True)
    )
    source = read(f'<rss xmlns:m="urn:media"><channel><title>الشرق</title>{items}</channel></rss>', "a.rss")
    assert (source.texts, source.rows[source.source_column][0]) == (TEXTS, "الشرق")


def test_blueskys_parents_and_reposts(read):
    def post(text, **more):
        return {"post": {"uri": text, "record": {"text": text, "createdAt": "2023-05-01T10:00:00Z"}}} | more

    assert read({"thread": post(A, parent=post(B, parent=post(C)), replies=[post(D)])}).texts == TEXTS
    feed = [post(A, reason={"indexedAt": "2025-03-21T10:00:00Z"}), post(B, reply={"parent": post(C)["post"]})]
    assert times(read({"feed": feed})) == ["2025-03-21 10:00", "2023-05-01 10:00"]


def test_messengers_calls_and_reddits_titles(read):
    sent = {"sender_name": "a", "timestamp_ms": 1}
    assert read([sent | {"content": A}, sent | {"content": B, "call_duration": 0}]).texts == [A]
    posts = [{"subreddit": "a", "title": A, "selftext": body} for body in [B, "", "[removed]"]]
    assert read(posts).texts == [f"{A}\n{B}", A, A]


def prodigy(*tasks):
    hashes = (
        {"_input_hash": TEXTS.index(task["text"]), "_task_hash": 1, "answer": "accept"} for task in tasks
    )
    return "".join(json.dumps(one | task) + "\n" for one, task in zip(hashes, tasks, strict=True))


def test_prodigys_rejects_are_negative_examples_of_its_one_label(save):
    answers = zip(TEXTS, ["accept", "reject", "ignore", "reject"], strict=True)
    sport = save(
        prodigy(*({"text": text, "label": "sport", "answer": one} for text, one in answers)), "a.jsonl"
    )
    assert read_labelled(sport).labels == ["sport", NO_TOPIC, None, NO_TOPIC]
    money = save(prodigy({"text": B, "label": "money"}), "b.jsonl")
    labelled = read_labelled([sport, money])
    assert (labelled.texts, labelled.labels) == (TEXTS, ["sport", "money", None, None])


def test_prodigys_annotators_vote(save, caplog):
    answers = [(A, "a"), (A, "b"), (A, "b"), (B, "a"), (B, "b"), (C, "a"), (C, "a")]
    path = save(prodigy(*({"text": text, "accept": [label]} for text, label in answers)), "a.jsonl")
    assert read_labelled(path).labels == ["b", None, "a"]
    assert "evenly split" in caplog.text
