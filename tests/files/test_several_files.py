import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from ghirbal.files import FileError, open_table, read_labelled
from ghirbal.files.containers import workbook_size
from ghirbal.files.notes import FileLimitError

A, B, C, D = (
    "تأهل النادي إلى نصف النهائي أمس",
    "تراجع سعر القمح في الأسواق العالمية",
    "حملة تطعيم جديدة في المدارس",
    "أمطار غزيرة تغلق الطريق الساحلي",
)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_files_of_any_format_are_one_table(save, read):
    files = [
        save(f"id,text,date\n1,{A},2025-03-01\n", "a.csv"),
        save("", "quiet-day.csv"),
        save(lines({"tweet": B, "created_at": "2025-03-02", "author": "nur", "text": 7}), "b.jsonl"),
        save(gzip.compress(f"{C}\n{D}\n".encode()), "c.txt.gz"),
    ]
    source = open_table(files)
    assert source.read().select(
        "text", source.date_column, source.source_column, "text_2", "file"
    ).rows() == [
        (A, "2025-03-01", None, None, "a.csv"),
        (B, "2025-03-02", "nur", 7, "b.jsonl"),
        (C, None, None, None, "c.txt.gz"),
        (D, None, None, None, "c.txt.gz"),
    ]
    assert source.name == "a.csv and 3 more"
    assert "quiet-day.csv: left out, as it is empty." in source.notes
    assert 'b.jsonl: its column "tweet" is read as "text".' in source.notes


def test_a_named_file_that_cannot_be_read_stops_the_table(save):
    with pytest.raises(FileError, match=r"logo\.png is a picture"):
        open_table([save(f"text\n{A}\n"), save(b"\x89PNG\r\n", "logo.png")])


def test_files_of_one_name_are_told_apart_and_one_file_is_read_once(save):
    one, other = save(f"text,file\n{A},x\n", "may/posts.csv"), save(f"text\n{B}\n", "june/posts.csv")
    rows = open_table([one, other, one.parent / ".." / "may" / "posts.csv"]).read()
    assert rows.rows() == [(A, "x", one.as_posix()), (B, None, other.as_posix())]


def test_labelled_files_with_their_columns_in_any_order(save):
    files = [save(f"{A}\tأ\n{B}\tب\n", "a.tsv"), save(f"class,tweet\nب,{C}\nأ,{D}\n", "b.csv")]
    labelled = read_labelled(files)
    assert (labelled.texts, labelled.labels) == ([A, B, C, D], ["أ", "ب", "ب", "أ"])


def test_uploads_are_files_or_a_folder():
    def uploads(files):
        return {name: io.BytesIO(content.encode()) for name, content in files.items()}

    source = open_table(uploads({"a.csv": f"text\n{A}\n", "b.csv": f"tweet\n{B}\n"}))
    assert source.read().rows() == [(A, "a.csv"), (B, "b.csv")]
    source = open_table(uploads({"news/رياضة/1.txt": A, "news/صحة/1.txt": C}))
    assert (source.name, source.read()["label"].to_list()) == ("news", ["رياضة", "صحة"])


def test_a_folder_of_zips_and_gzips(save, read, zipped):
    save(zipped({"posts.csv": f"text,n\n{A},1\n"}), "days/1.zip")
    save(zipped({"a.csv": f"text,n\n{B},1\n", "b.csv": f"text,n\n{C},1\n"}), "days/2.zip")
    path = save(gzip.compress(f"text,n\n{D},1\n".encode()), "days/10.gz")
    assert read(path.parent).rows.select("text", "file").rows() == [
        (A, "1.zip"),
        (B, "2.zip/a.csv"),
        (C, "2.zip/b.csv"),
        (D, "10.gz"),
    ]


def test_a_folder_of_files_with_a_post_on_each_line(save, read):
    save(f"{A}\n{B}\n", "days/1.txt")
    assert read(save(f"{C}\n{D}\n", "days/2.txt").parent, separator="none").texts == [A, B, C, D]


def test_what_is_left_out_is_named_with_its_reason(save, read, zipped):
    files = {
        "1.csv": f"id,text\n1,{A}\n2,{B}\n",
        "2.csv": "",
        "users.csv": f"name,bio\nnur,{C}\n",
        "old.zip": zipped({"a.csv": f"id,text\n3,{D}\n"}),
        "posts.log": D,
    }
    told = " ".join(read(zipped(files), "all.zip").notes)
    for reason in [
        "2.csv is empty",
        "users.csv, whose columns",
        "old.zip is a zip inside",
        "posts.log, whose",
    ]:
        assert reason in told


def test_links_do_not_multiply_rows(save, read):
    path = save(f"text\n{A}\n", "days/b.csv")
    (path.parent / "again").symlink_to(path.parent)
    (path.parent / "up").symlink_to(save(f"text\n{C}\n", "outside.csv").parent)
    (path.parent / "a-latest.csv").symlink_to(path)
    (path.parent / "more").symlink_to(save(f"text\n{B}\n", "elsewhere/c.csv").parent)
    assert read(path.parent).rows.rows() == [(A, "b.csv"), (B, "more/c.csv")]
    assert open_table([path.parent, path]).read()["text"].to_list() == [B, A]


@pytest.mark.parametrize("as_folder", [True, False])
def test_overlapping_exports_give_each_post_once(save, as_folder):
    files = [
        save(f"id,text\n1,{A}\n2,{B}\n2,{B}\n,{D}\n", "days/a.csv"),
        save(f"id,text\n2,{B}\n1,{C}\n3,{A}\n,{D}\n", "days/b.csv"),
    ]
    source = open_table(files[0].parent if as_folder else files)
    assert source.read()["text"].to_list() == [A, B, B, D, C, A, D]
    assert (source.notes[-1].kind, source.notes[-1].values["count"]) == ("overlaps", 1)


def test_a_post_is_the_same_however_its_time_is_spelt(save):
    times = {
        "a.csv": "2025-03-15 10:10:00",
        "b.csv": "2025-03-15T10:10:00.000",
        "c.csv": "2025-03-16 10:10:00",
    }
    assert (
        len(open_table([save(f"id,text,date\n1,{A},{time}\n", name) for name, time in times.items()]).read())
        == 2
    )


def test_a_chat_exported_twice(save):
    messages = [f"2{day}/03/2025, 10:00 - نور: {text}\n" for day, text in enumerate([A, B, A])]
    files = [save("".join(messages[:2]), "a.txt"), save("".join(messages[1:]), "b.txt")]
    assert open_table(files).read()["text"].to_list() == [A, B, A]


def test_each_annotators_copy_of_the_posts(save, zipped):
    def member(*labels):
        rows = enumerate(zip([A, B, C, D], labels, strict=True))
        return lines(*({"id": place, "text": text, "label": label} for place, (text, label) in rows))

    members = {
        "admin.jsonl": member([], [], [], []),
        "huda.jsonl": member(["أ", "ب"], ["ب"], [], []),
        "sami.jsonl": member([], ["ب"], ["أ"], []),
    }
    labelled = read_labelled(save(zipped(members), "export.zip"))
    assert dict(zip(labelled.texts, labelled.labels, strict=True)) == {
        A: ["أ", "ب"],
        B: ["ب"],
        C: ["أ"],
        D: None,
    }
    assert len(labelled.texts) == 4


def test_the_limit_on_a_zip_counts_what_its_entries_unpack_to(save, zipped, monkeypatch):
    book = openpyxl.Workbook()
    for _ in range(500):
        book.active.append([A])
    book.save(packed := io.BytesIO())
    size = sum(part.file_size for part in zipfile.ZipFile(packed).infolist())
    monkeypatch.setattr(workbook_size, "MAX_WORKBOOK_BYTES", 4 * size)
    for entry in [
        packed.getvalue(),
        gzip.compress(packed.getvalue()),
        gzip.compress(b"text\n" + b"a\n" * size),
    ]:
        assert len(open_table(save(zipped({"1.csv": entry}), "one.zip")).read()) >= 499
        with pytest.raises(FileLimitError, match="unpacks to over"):
            open_table(save(zipped({f"{day}.csv": entry for day in range(5)}), "all.zip"))


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("source,author", ["الشرق,نور", "الغرب,سامي"], "source"),
        ("source,screen_name", ["Twitter for iPhone,nur", "Twitter Web App,sami"], "screen_name"),
        ("source,username,page", ["twitter,nur,1", "facebook,sami,2"], "username"),
        ("channelId,authorDisplayName", ["UC1,نور", "UC1,سامي"], "authorDisplayName"),
        ("user_id,user_location,user_name", ["1,جدة,nur", "2,مكة,sami"], "user_name"),
        ("in_reply_to_screen_name,user_followers", ["nur,1", "sami,2"], None),
        ("likes,اسم الصحيفة", ["1,الشرق", "2,الغرب"], "اسم الصحيفة"),
        ("likes,x", ["1,sharq.com", "2,gharb.net"], "x"),
    ],
)
def test_the_source_is_the_outlet_or_the_author(read, header, cells, expected):
    rows = "".join(f"{text},{cells[row % 2]}\n" for row, text in enumerate([A, B, C, D]))
    assert read(f"text,{header}\n{rows}", "a.csv").source_column == expected


def test_a_source_and_a_title_can_be_named_or_refused(read):
    rows = "".join(f"{text},{text} {A} {B},جريدة,مقطع واحد\n" for text in [A, B, C, D])
    content = f"headline,body,who,video_title\n{rows}"
    source = read(content, "a.csv")
    assert (source.text_column, source.title_column, source.source_column) == ("body", "headline", None)
    source = read(content, "a.csv", source="who", title="")
    assert (source.title_column, source.source_column) == (None, "who")
