"""Small files that unpack to far more than a limit allows are refused in a process with little memory."""

import gzip
import os
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from ghirbal.errors import LimitError
from ghirbal.files import open_table
from ghirbal.limits import MAX_COLUMNS, MAX_JSON_DEPTH, MAX_TEXT_BYTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory is Linux's.")

READ_UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from ghirbal.errors import LimitError
from ghirbal.files import open_table
for path in sys.argv[1:]:
    try:
        print("Read", len(open_table(path).read()))
    except LimitError as error:
        print(error)
"""


def endless(start, filler):
    """Two gibibytes of `filler`, gzipped."""
    return gzip.compress(start) + gzip.compress(filler * 2**20) * 2048


def nested(depth):
    return '{"text": "x", "more": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


def repeated(path, length, rows):
    """A Parquet file that holds one long text once, for every row."""
    texts = pa.DictionaryArray.from_arrays([0] * rows, ["a" * length])
    pq.write_table(pa.table({"text": texts}), path, store_schema=False, dictionary_pagesize_limit=2**30)
    return path


def test_repeated_texts_within_the_limit_come_in_small_batches(tmp_path):
    batch = next(open_table(repeated(tmp_path / "posts.parquet", 10**5, 20_000)).batches())
    assert batch["text"].str.len_bytes().sum() <= 2**26


def test_refusals_need_little_memory(save, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save(tmp_path / "sparse.xlsx")
    with zipfile.ZipFile(tmp_path / "large.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.infolist()[0].file_size = 2**31
    with xlsxwriter.Workbook(tmp_path / "repeated.xlsx") as shared:
        shared.add_worksheet().write_column(0, 0, ["text", *["ن" * 30_000] * 20_000])
    refusals = {
        tmp_path / "repeated.xlsx": "unpacks to over",
        repeated(tmp_path / "repeated.parquet", 2**21, 20_000): "the text is over the limit",
        tmp_path / "sparse.xlsx": "1,048,576 rows by 16,384 columns",
        tmp_path / "large.xlsx": "unpacks to over",
        save(endless(b"text\n", b"a"), "line.csv.gz"): "a line of over",
        save(endless(b'{"text": "', b"a"), "value.json.gz"): "one JSON value",
        save(endless(b"", b"a"), "corpus/topic/1.txt").parents[1]: "bytes for a text",
        save("text" + "," * 10**7 + "\n", "wide.csv"): "10,000,001 columns",
        save("".join(f'{{"text": "x", "k{key}": 1}}\n' for key in range(10**5)), "keys.jsonl"): "columns",
        save(nested(10**6), "deep.json"): "nested over",
    }
    threads = dict.fromkeys(["POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *refusals]
    ended = subprocess.run(command, capture_output=True, text=True, env=os.environ | threads)
    assert ended.returncode == 0, ended.stderr
    for message, expected in zip(ended.stdout.splitlines(), refusals.values(), strict=True):
        assert expected in message


@pytest.mark.parametrize(
    ("name", "limit", "content"),
    [
        ("posts.csv", MAX_TEXT_BYTES, lambda size: "id,text\n1," + "word".ljust(size, "s")),
        ("posts.csv", MAX_COLUMNS, lambda width: "text" + "," * (width - 1) + "\nx" + "," * (width - 1)),
        ("posts.json", MAX_JSON_DEPTH, nested),
    ],
)
def test_a_limit_is_where_it_is_stated(save, name, limit, content):
    assert len(open_table(save(content(limit), name)).read()) == 1
    with pytest.raises(LimitError, match=f"{limit:,}"):
        open_table(save(content(limit + 1), name)).read()
