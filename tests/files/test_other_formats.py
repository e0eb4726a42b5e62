import datetime
import gzip

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ghirbal.errors import InputError
from ghirbal.files import open_table, read_labelled

GOAL, BANK = "سجل اللاعب هدفا في الشوط الأول", "البنك يرفع الفائدة من جديد"
PAIRS = [(GOAL, "رياضة"), (BANK, "اقتصاد")]


def test_a_table_on_a_later_sheet_under_a_title(workbook, pairs):
    rows = [[], [None, "تقرير"], [], [None, " Text", "Label"], [None, *PAIRS[0]], [], [None, *PAIRS[1]]]
    assert pairs(workbook(Notes=[["Read me first"]], Data=rows)) == PAIRS


def test_a_sheet_with_no_header(workbook, pairs):
    assert pairs(workbook(Data=PAIRS * 2)) == PAIRS * 2


def test_cells_keep_their_values(workbook):
    rows = [
        ("1800000000000000001", GOAL, 1, 0.123456789012, datetime.datetime(2026, 5, 1, 9, 30), "NA", True),
        ("007", "NULL", 2, 1e-12, datetime.datetime(2026, 5, 2), "5", False),
    ]
    path = workbook(Data=[("id", "text", "label", "score", "date", "region", "seen"), *rows])
    assert open_table(path).read().rows() == rows
    assert read_labelled(path).labels == ["1", "2"]


def test_nodexl_predicts_every_edge_and_trains_on_each_post_once(workbook):
    edges = [
        [None, None, "Other Columns"],
        ["Vertex 1", "Vertex 2", "Relationship", "Tweet", "Imported ID", "Topic"],
        ["a", "b", "Mentions", GOAL, "101", None],
        ["a", "a", "Tweet", GOAL, "101", "رياضة"],
        ["a", "c", "Mentions", GOAL, "101", "رياضة"],
        ["b", "b", "Tweet", BANK, "102", "اقتصاد"],
    ]
    path = workbook(Vertices=[["Vertex", "Description"], ["a", BANK]], Edges=edges)
    assert open_table(path).read()["Tweet"].to_list() == [GOAL, GOAL, GOAL, BANK]
    labelled = read_labelled(path)
    assert (labelled.texts, labelled.labels, labelled.rows) == ([GOAL, BANK], ["رياضة", "اقتصاد"], [2, 4])


def test_parquet(tmp_path, save, pairs):
    frame = pl.DataFrame(PAIRS, {"text": pl.Categorical, "label": pl.String}, orient="row")
    frame.with_columns(post=pl.struct(body=pl.col("text").cast(pl.String))).write_parquet(
        tmp_path / "a.parquet"
    )
    assert pairs(tmp_path / "a.parquet") == pairs(tmp_path / "a.parquet", text="post.body") == PAIRS
    assert pairs(save(gzip.compress((tmp_path / "a.parquet").read_bytes()), "packed")) == PAIRS
    frame.clear().write_parquet(tmp_path / "none.parquet")
    assert pairs(tmp_path / "none.parquet") == []


def test_parquet_as_other_programs_write_it(tmp_path):
    table = pa.table({"text": [GOAL], "more": pa.array(['{"a":1}'], pa.json_())})
    pq.write_table(table, tmp_path / "a.parquet", use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY")
    assert open_table(tmp_path / "a.parquet").read().rows() == [(GOAL, '{"a":1}')]


def test_a_folder_per_class(save, tmp_path, pairs):
    save(BANK + "\r\n", "corpus/اقتصاد/1.txt", "cp1256")
    save(GOAL, "corpus/رياضة/2026/1.TXT", "utf-16")
    for clutter in ["README.txt", "رياضة/.DS_Store", "رياضة/Thumbs.db"]:
        save(b"\0\xff\1", f"corpus/{clutter}")
    assert pairs(tmp_path / "corpus") == PAIRS[::-1]
    assert pairs(tmp_path / "corpus/اقتصاد") == [(BANK, None)]


ARFF = "% posts\n@RELATION posts\n@attribute 'the post' string\n@attribute kind {a,'b c'}\n\n@DATA\n"


def test_arff(save, pairs):
    rows = f"'{GOAL}', a\r\n% note\n'قال \\'نعم\\', ثم\\nغادر','b c'\n\"{BANK}\",?\n"
    assert pairs(save(ARFF + rows, "posts.arff")) == [
        (GOAL, "a"),
        ("قال 'نعم', ثم\nغادر", "b c"),
        (BANK, None),
    ]
    with pytest.raises(InputError, match="line 8: the row has 1 cells"):
        pairs(save(f"{ARFF}'{GOAL}',a\n'{BANK}", "posts.arff"))


def test_fasttext(save, pairs):
    content = f"__label__رياضة {GOAL}\n\n{BANK}\t__label__اقتصاد\nنص, بلا تصنيف\n"
    assert pairs(save(content, "posts.txt")) == [*PAIRS, ("نص, بلا تصنيف", None)]
    labels = read_labelled(save(f"{content}__label__أ __label__ب نص\n", "posts.txt")).labels
    assert labels == [["رياضة"], ["اقتصاد"], [], ["أ", "ب"]]


def test_fasttext_with_commas_after_its_labels(save, pairs):
    assert pairs(save(f"__label__رياضة , {GOAL}\n__label__اقتصاد,{BANK}\n")) == PAIRS


def test_ids_that_excel_has_rounded_are_named(workbook, caplog):
    open_table(workbook(Data=[("id", "text"), (1800000000000000001, GOAL)]))
    assert 'holds "id" as numbers' in caplog.text


def test_error_cells_are_empty_and_times_stay_times(workbook):
    noon = datetime.time(12, 30)
    path = workbook(
        Data=[[], (None, "likes", "text", "at"), (None, 1, "#NAME?", noon), (None, 2, GOAL, noon)]
    )
    assert open_table(path).read().rows() == [(1, None, noon), (2, GOAL, noon)]


def test_a_title_above_a_sheet_with_no_header(workbook, pairs, caplog):
    assert pairs(workbook(Data=[["تقرير الشهر"], [], *PAIRS * 2])) == PAIRS * 2
    assert 'skipped "تقرير الشهر" as a title' in caplog.text


@pytest.mark.parametrize("above", [[["tweet_body"]], [[0]], []])
def test_a_sheet_of_one_column(workbook, pairs, above):
    assert pairs(workbook(Data=[*above, [GOAL], [BANK]])) == [(GOAL, None), (BANK, None)]


def test_arff_with_its_class_first_tabs_and_weights(save, pairs):
    start = "@relation posts\n@attribute kind {رياضة,اقتصاد}\n@attribute doc string\n@data\n"
    assert pairs(save(f"{start}رياضة\t'{GOAL}'\nاقتصاد,'{BANK}',{{2}}\n", "posts.arff")) == PAIRS
