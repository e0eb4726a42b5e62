import io
import json
import multiprocessing
import sys
import tempfile
import zipfile

import polars as pl
import pytest

from ghirbal.files import FileError, open_table, read_labelled, write_stream

A, B, C = TEXTS = [
    "تأهل النادي إلى نصف النهائي أمس",
    "تراجع سعر القمح في الأسواق العالمية",
    "حملة تطعيم جديدة في المدارس",
]
NOTES = "جمعت هذه البيانات من حسابات عامة خلال ثلاثة أشهر ثم روجعت بعناية وحذف منها المكرر والإعلانات"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(params=["zip", "folder"])
def packed(request, save, tmp_path):
    def pack(files):
        if request.param == "zip":
            return save(zipped({f"export/{name}": content for name, content in files.items()}), "export.zip")
        for name, content in files.items():
            save(content, f"export/{name}")
        return tmp_path / "export"

    return pack


def script(name, values):
    return f"window.YTD.{name}.part0 = {json.dumps(values, indent=1)}"


def test_the_archive_from_x(packed, read):
    def tweet(text, second):
        return {
            "tweet": {
                "id_str": str(second),
                "full_text": text,
                "created_at": f"Sat Nov 23 10:00:{second} +0000 2024",
            }
        }

    notes = [
        {"noteTweet": {"createdAt": "2024-11-23T10:01:00.000Z", "core": {"text": text}}}
        for text in [NOTES, B]
    ]
    files = {
        "Your archive.html": "<html>",
        "data/tweets.js": script("tweets", [tweet(A, 10), tweet(f"@nur {B[:12]}… https://t.co/a", 59)]),
        "data/tweets-part1.js": script("tweets", [tweet(C, 30)]),
        "data/note-tweet.js": script("note_tweet", notes),
        "data/account.js": script("account", [{"account": {"username": "sami"}}]),
        "data/like.js": script("like", [{"like": {"fullText": NOTES}}]),
    }
    rows = read(packed(files)).rows
    assert rows.select("id", "text", "author").rows() == [
        ("10", A, "sami"),
        ("59", B, "sami"),
        ("30", C, "sami"),
    ]
    assert read(packed(files), sheet="like.js").texts == [NOTES]


def test_like_files_are_one_table_and_the_rest_are_named(packed, read):
    files = {
        "README.txt": NOTES,
        "day9.csv": f"id,text\n1,{A}\n2,{B}\n",
        "day10.csv": f"Text,ID\n{C},3\n",
        "users.csv": f"name,bio\nnur,{NOTES[:30]}\n",
        "__MACOSX/._day9.csv": b"\0\5",
        "logo.png": b"\x89PNG",
    }
    source = read(packed(files))
    assert source.rows.rows() == [("1", A, "day9.csv"), ("2", B, "day9.csv"), ("3", C, "day10.csv")]
    assert source.said["parts_left_out"]["parts"] == ["users.csv"]
    assert source.sheets == ["day9.csv", "day10.csv", "users.csv"]
    assert read(packed(files), sheet="day1*").texts == [C]


def test_a_broken_part_stops_the_table(packed, read):
    with pytest.raises(FileError, match=r"b\.jsonl, line 2: the JSON is broken"):
        read(packed({"a.jsonl": json.dumps({"text": A}), "b.jsonl": json.dumps({"text": B}) + '\n{"te'}))


def test_a_chat_beside_its_media(packed, read):
    assert read(
        packed({"_chat.txt": f"[23/11/2024, 21:05:09] نور: {A}\n", "1.jpg": b"\xff\xd8\xff"})
    ).texts == [A]


def test_tables_named_txt_are_not_one_text_each(packed, read):
    files = {"test.txt": f"{A}\tأ\n{B}\tب\n", "train.txt": f"{C}\tأ\n{A}\tب\n"}
    labelled = read_labelled(packed(files))
    assert (labelled.texts, labelled.labels) == ([A, B, C, A], ["أ", "ب", "أ", "ب"])


def test_a_class_in_each_folder(packed):
    labelled = read_labelled(packed({"رياضة/1.txt": A, "صحة/1.txt": C, "about.json": "{}"}))
    assert (labelled.texts, labelled.labels) == ([A, C], ["رياضة", "صحة"])


def test_an_upload_never_reaches_the_disk(monkeypatch):
    write_stream([pl.DataFrame({"text": [A]})], parquet := io.BytesIO(), ".parquet")
    monkeypatch.setattr(tempfile, "TemporaryFile", None)
    for files in [{"../../a.parquet": parquet.getvalue()}, {"/a.json": json.dumps([{"text": A}])}]:
        assert open_table(io.BytesIO(zipped(files)), name="a.zip").read()["text"].to_list() == [A]


def test_sheets(workbook, read):
    path = workbook(
        ملاحظات=[[NOTES], [NOTES[::-1]]],
        May=[("id", "ما رأيك"), (1, A), (2, B)],
        June=[["تقرير"], ("id", "ما رأيك", "seen"), ("x3", C, 1), (4, A, 2), (5, B, 2)],
    )
    source = read(path)
    assert (source.texts, source.rows["sheet"].to_list()) == ([A, B, C, A, B], ["May"] * 2 + ["June"] * 3)
    assert (source.sheets_read, source.said["parts_left_out"]["parts"]) == (["May", "June"], ["ملاحظات"])
    assert read(path, sheet="may").texts == [A, B]
    with pytest.raises(FileError, match='no sheet or file "July"') as refused:
        read(path, sheet="July")
    assert "June" in refused.value.sheets


def test_arrow_files(read, tmp_path):
    pl.DataFrame({"text": TEXTS}).write_ipc(tmp_path / "a[1].feather", compression="zstd")
    pl.DataFrame({"text": TEXTS}).write_ipc_stream(tmp_path / "b.arrow")
    assert read(tmp_path / "a[1].feather").texts == read(tmp_path / "b.arrow").texts == TEXTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "is a picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "is a picture"),
        (b"\0\0\0\x18ftypmp42", "is sound or video"),
        (b"<!DOCTYPE html><p>x", "is a web page"),
        (zipped({"word/document.xml": ""}), "is a Word document"),
        (b"\xd0\xcf\x11\xe0\0\0" + "WordDocument".encode("utf-16-le"), "is a Word document"),
        (zipped({"model.json": "{}", "a.npy": ""}), "is a model"),
        (zipped({"a.csv": zipped({"b.csv": A})}), "zip inside a zip"),
        (zipped({"1.jpg": ""}), "holds no table"),
        (zipped({"a.csv": f"text\n{A}\n" * 50})[:-30], "cut-off zip"),
        (b'<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY a "b">]><rss>&a;</rss>', "XML entities"),
        (b"<rss><channel><item>", "cut-off XML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_is_called_what_it_is(read, content, message):
    with pytest.raises(FileError, match=message):
        read(content, "posts.csv")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems do not fork by default.")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_says_why_it_cannot_read(save):
    read_labelled(path := save(f"text,label\n{A},أ\n"))
    with (
        multiprocessing.get_context("fork").Pool(1) as pool,
        pytest.raises(FileError, match="spawn") as refused,
    ):
        pool.apply_async(read_labelled, [path]).get(30)
    assert refused.value.kind == "forked"
