import json

import pytest

from ghirbal.errors import InputError
from ghirbal.files import open_table, read_labelled, write_table
from ghirbal.files.containers import json_values

WHOLE = "سجل اللاعب هدفا & صنع آخر في الشوط الأول"
SENT = WHOLE.replace("&", "&amp;")
CUT = "RT @fan: سجل اللاعب…"
ID = "1800000000000000001"
RECORDS = [{"text": "البنك يرفع الفائدة", "label": "اقتصاد"}, {"text": "فوز &amp; خسارة", "label": "رياضة"}]
PAIRS = [(record["text"], record["label"]) for record in RECORDS]


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.mark.parametrize(
    "content",
    [
        lines(*RECORDS),
        "// exported today\n" + lines(*RECORDS).replace("\n", "\r\n\r\n"),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2, ensure_ascii=False),
        json.dumps({"version": 1, "rows": RECORDS}, indent=2),
        json.dumps({"data": RECORDS}),
        json.dumps({key: [record[key] for record in RECORDS] for key in RECORDS[0]}),
        json.dumps({key: dict(enumerate(record[key] for record in RECORDS)) for key in RECORDS[0]}),
        json.dumps({"columns": ["text", "label"], "index": [0, 1], "data": PAIRS}),
        json.dumps(dict(enumerate(RECORDS))),
        lines(*({"id": 1, "post": record} for record in RECORDS)),
    ],
)
def test_shapes(save, pairs, content):
    assert pairs(save(content, "posts.json")) == PAIRS


@pytest.mark.parametrize(
    "content",
    [
        '["نص أول", "نص ثان"]',
        '{"version": 1, "tweets": ["نص أول", "نص ثان"]}',
        '{"0": "نص أول", "1": "نص ثان"}',
    ],
)
def test_bare_texts_are_known_without_an_extension(save, pairs, content):
    assert pairs(save(content, "posts")) == [("نص أول", None), ("نص ثان", None)]


def test_dotted_paths(save, pairs):
    path = save(lines({"a": {"b": {"c": "نص"}, "kind": 3}}, {"a": None}), "posts.jsonl")
    assert pairs(path, text="a.b.c", label="a.kind") == [("نص", "3"), (None, None)]
    with pytest.raises(InputError, match="holds lists or objects"):
        open_table(path, text="a")


RETWEET_V2 = {"id": ID, "text": CUT, "referenced_tweets": [{"type": "retweeted", "id": "7"}]}
INCLUDES = {
    "tweets": [{"id": "6", "text": "نص آخر"}, {"id": "7", "text": "سجل…", "note_tweet": {"text": SENT}}]
}
ORIGINAL_V1 = {"text": "سجل…", "extended_tweet": {"full_text": SENT}}
FROM_X = {
    "v1.1": lines({"id": 1.8e18, "id_str": ID, "full_text": SENT}, {"limit": {"track": 4}}),
    "v1.1 retweet": lines({"id_str": ID, "text": CUT, "truncated": False, "retweeted_status": ORIGINAL_V1}),
    "v1.1 search": json.dumps({"statuses": [{"id_str": ID, **ORIGINAL_V1}], "search_metadata": {}}, indent=1),
    "v2 pages": lines({"meta": {"result_count": 0}}, {"data": [RETWEET_V2], "includes": INCLUDES}),
    "v2 stream": lines({"data": {"id": ID, "text": SENT}, "matching_rules": []}),
    "v2 flattened": lines(RETWEET_V2 | {"referenced_tweets": [{"type": "retweeted", "text": SENT}]}),
    "v2 quote": lines(
        {
            "data": [{"id": ID, "text": SENT, "referenced_tweets": [{"type": "quoted", "id": "6"}]}],
            "includes": INCLUDES,
        }
    ),
    "archive": "window.YTD.tweets.part0 = "
    + json.dumps([{"tweet": {"id_str": ID, "full_text": SENT}}], indent=2),
}


@pytest.mark.parametrize("kind", FROM_X)
def test_posts_from_x_have_their_whole_text(save, kind):
    assert open_table(save(FROM_X[kind], "posts.js")).read().select("id", "text").rows() == [(ID, WHOLE)]


@pytest.mark.parametrize(
    ("kind", "path"), [("v1.1", "full_text"), ("archive", "tweet.full_text"), ("v2 pages", "data.text")]
)
def test_paths_as_they_stand_in_the_file(save, pairs, kind, path):
    assert pairs(save(FROM_X[kind], "posts.js"), text=path) == [(WHOLE, None)]


@pytest.mark.parametrize("as_array", [False, True])
def test_values_come_back_as_they_were(save, tmp_path, small_chunks, as_array):
    records = [{"text": "نص", "id": 2**63 - 1, "mixed": 1, "late": None}] * 100 + [
        {"text": "", "id": 2**70, "mixed": "007", "late": {"a": [1.5, None, "=1"]}}
    ]
    sparse = [{key: value for key, value in record.items() if value is not None} for record in records]
    path = save(json.dumps(sparse) if as_array else lines(*sparse), "posts.json")
    write_table(open_table(path).batches(), tmp_path / "out.jsonl")
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())) == records
    write_table(open_table(path).batches(), tmp_path / "out.csv")
    assert open_table(tmp_path / "out.csv").read().row(-1) == ("", str(2**70), "007", '{"a":[1.5,null,"=1"]}')


def test_half_an_emoji_and_nan(save, pairs):
    path = save('{"text": "هدف \\ud83d", "label": 1}\n{"text": NaN, "label": NaN}', "posts.jsonl")
    assert pairs(path) == [("هدف \ufffd", "1"), (None, None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(*RECORDS * 50) + '{"text": "نص', "line 101: the JSON is broken"),
        (lines(*RECORDS * 50) + '{"text": "نص",\n' + lines(*RECORDS), "line 101: the JSON is broken"),
        ('[\n{\n"text": "نص"\n"label": 1}]', "line 4: the JSON is broken"),
        (json.dumps(RECORDS)[:-1], "array is cut off"),
        ("[1, 2]", "a number where a record should be"),
        (lines({"text": "نص", "labels": [{"start": 0}]}), '"labels" .* holds lists'),
    ],
)
def test_broken_json(save, small_chunks, content, message):
    with pytest.raises(InputError, match=message):
        read_labelled(save(content, "posts.jsonl"))


def test_one_record_with_a_list_of_objects_is_one_row(save, pairs):
    assert pairs(save(lines({"tweet": WHOLE, "links": [{"to": 1}, {"to": 2}]}), "post.json")) == [
        (WHOLE, None)
    ]


@pytest.mark.parametrize("header", [[("text", "label")], [("تقرير الشهر",), ("النص", "التصنيف")], []])
@pytest.mark.parametrize(
    "written", [json.dumps, lambda rows: json.dumps({"values": rows}), lambda rows: lines(*rows)]
)
def test_rows_written_as_arrays(save, pairs, header, written):
    assert pairs(save(written(header + PAIRS * 3), "posts.json")) == PAIRS * 3


@pytest.mark.parametrize("page", [{"data": [], "meta": {"result_count": 0}}, {"meta": {"result_count": 0}}])
def test_a_search_that_found_nothing(read, page):
    assert read(page).texts == []


@pytest.fixture
def short_values(monkeypatch, small_chunks):
    monkeypatch.setattr(json_values, "MAX_JSON_VALUE_LENGTH", 3000)


@pytest.mark.parametrize("indent", [None, 1])
def test_an_object_past_the_limit_is_read_in_parts(read, short_values, indent):
    sizes = {"العائلة": 2, "العمل": 300, "الجيران": 3, "النادي": 200}
    rows = [(name, f"رسالة رقم {number}") for name, size in sizes.items() for number in range(size)]
    chats = [
        {"name": name, "messages": [{"text": text, "text_entities": []} for at, text in rows if at == name]}
        for name in sizes
    ]
    account = {"saved": chats[:1], "chats": {"list": chats[1:3], "count": 2}, "left": {"list": chats[3:]}}
    assert read(json.dumps(account, indent=indent)).rows.select("chat", "text").rows() == rows


def test_records_of_a_long_object_keep_their_labels(save, pairs, short_values):
    assert pairs(save(json.dumps({"rows": RECORDS * 200, "count": 400}), "posts.json")) == PAIRS * 200


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps({"text": ["نص"] * 900, "label": ["أ"] * 900}), "one JSON value"),
        (json.dumps({"text": dict.fromkeys(range(9000), "نص")}), "one JSON value"),
        (json.dumps({"rows": RECORDS * 200})[:-2], "cut off"),
        (json.dumps({"rows": RECORDS * 200})[:-1], "cut off"),
    ],
    ids=["columns as lists", "columns as objects", "cut in the list", "cut after it"],
)
def test_a_long_object_that_cannot_be_parted(read, short_values, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
