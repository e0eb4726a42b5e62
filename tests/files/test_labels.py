import json

import polars as pl
import pytest

from ghirbal.errors import LimitError
from ghirbal.files import FileError, open_table, read_labelled, write_table
from ghirbal.labels import NO_TOPIC, Labels

A, B, C = TEXTS = [
    "تأهل النادي إلى نصف النهائي أمس",
    "تراجع سعر القمح في الأسواق العالمية",
    "حملة تطعيم جديدة في المدارس",
]
SEVERAL = [["health", "sport"], ["sport"], []]
SUFFIXES = [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"]


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def studio(text, *annotations):
    results = [[{"from_name": "kind", "value": {"choices": labels}}] for labels in annotations]
    done = [{"result": [], "was_cancelled": True}, *({"result": result} for result in results)]
    return {"data": {"review": text}, "annotations": done, "predictions": []}


def prodigy(text, answer="accept", **more):
    return {"text": text, "_input_hash": TEXTS.index(text), "_task_hash": 1, "answer": answer, **more}


FILES = {
    "joined.csv": f"text,label\n{A},sport|health\n{B},sport\n{C},\n",
    "columns.csv": f"id,text,sport,health,is_reply\n1,{A},1,1,0\n2,{B},1,0,1\n3,{C},0,0,1\n",
    "marks.csv": f"text,sport,health\n{A},1.0,TRUE\n{B},1.0,\n{C},0.0,\n",
    "doccano.jsonl": lines(
        *({"text": text, "label": labels} for text, labels in zip(TEXTS, SEVERAL, strict=True))
    ),
    "studio.json": json.dumps([studio(A, ["sport", "health"], ["x"]), studio(B, ["sport"]), studio(C, [])]),
    "studio-min.json": lines(
        {"text": A, "topic": {"choices": ["sport", "health"]}},
        {"text": B, "topic": "sport"},
        {"text": C, "topic": {"choices": []}},
    ),
    "prodigy.jsonl": lines(
        *(prodigy(text, accept=labels) for text, labels in zip(TEXTS, SEVERAL, strict=True))
    ),
    "fasttext.txt": f"__label__sport __label__health {A}\n__label__sport {B}\n{C}\n",
}


@pytest.mark.parametrize("name", FILES)
def test_several_labels(save, caplog, name):
    caplog.set_level("INFO", "ghirbal")
    labelled = read_labelled(save(FILES[name], name))
    assert (labelled.texts, labelled.labels) == (TEXTS, SEVERAL)
    assert "can have several labels" in caplog.text
    assert "count as texts with no topic: 1" in caplog.text


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_lists_are_written_as_each_format_holds_them(tmp_path, suffix):
    write_table(pl.DataFrame({"text": TEXTS, "predicted": SEVERAL}), path := tmp_path / f"out{suffix}")
    source = open_table(path, label="predicted")
    rows = source.read()
    assert (
        (rows["predicted"][0] == "health|sport")
        if suffix in (".csv", ".tsv", ".xlsx")
        else rows["predicted"].dtype.is_nested()
    )
    assert source.labels(rows).tolist() == SEVERAL


def test_what_was_understood_can_be_overruled(save):
    assert read_labelled(save(FILES["joined.csv"]), label_separator="none").labels == [
        "sport|health",
        "sport",
        None,
    ]
    assert read_labelled(save(f"text,label\n{A},a/b\n{B},b\n"), label_separator="/").labels == [
        ["a", "b"],
        ["b"],
    ]
    assert read_labelled(save(FILES["columns.csv"]), label="health,is_reply").labels == [
        "health",
        "is_reply",
        "is_reply",
    ]
    with pytest.raises(FileError, match=r'"id" .* also holds "2"'):
        read_labelled(save(FILES["columns.csv"]), label="sport,id")


def test_a_topic_may_have_any_name(save):
    assert read_labelled(save(f"text,account,language\n{A},1,0\n{B},0,1\n")).labels == ["account", "language"]


def test_a_slip_in_a_topics_column_is_named(save):
    with pytest.raises(FileError, match=r'"health" .* also holds "11"'):
        read_labelled(save("text,sport,money,health\n" + f"{A},1,0,0\n{B},0,1,1\n" * 5 + f"{C},0,0,11\n"))


def test_a_text_that_nobody_has_labelled(save):
    doccano = lines({"text": A, "label": ["sport"]}, {"text": B, "label": []})
    for content in [doccano, lines(studio(A, ["sport"]), studio(B))]:
        assert read_labelled(save(content, "a.jsonl")).labels == ["sport", None]


def test_prodigy_asks_about_one_label_at_a_time(save):
    tasks = [prodigy(A, label="sport"), prodigy(B, "reject", label="sport"), prodigy(A, label="health")]
    assert read_labelled(save(lines(*tasks), "a.jsonl")).labels == [["health", "sport"], None]


def test_hugging_face_class_names(tmp_path):
    names = {"names": ["sport", "health"], "_type": "ClassLabel"}
    features = json.dumps({"info": {"features": {"label": names, "labels": {"feature": names}}}})
    frame = pl.DataFrame({"text": TEXTS, "label": [1, 0, -1], "labels": [[0, 1], [0], []]})
    frame.write_parquet(path := tmp_path / "a.parquet", metadata={"huggingface": features})
    assert read_labelled(path).labels == ["health", "sport", None]
    assert read_labelled(path, label="labels").labels == SEVERAL


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_pages_labels_are_meant_as_they_stand(tmp_path, suffix):
    names = ["N/A", "+", "a,b", "b,a", "a", "b", NO_TOPIC, None]
    frame = pl.DataFrame({"text": [A] * 8, "label": names, "reviewed": [True] * 8})
    write_table(frame, path := tmp_path / f"labels{suffix}")
    assert Labels.of(read_labelled(path).labels).tolist() == names


@pytest.mark.parametrize("written", [lambda label: [label], lambda label: {"أ": 0.0, "ب": 0.0, label: 1.0}])
def test_cats_as_doccano_and_spacy_write_them(save, written):
    records = [{"text": "نص عن شيء ما", "cats": written(label)} for label in "أبأ"]
    assert read_labelled(save(json.dumps(records), "posts.json")).labels == ["أ", "ب", "أ"]


def test_two_ids_are_no_topics_marks(save):
    content = "id,text,sport,health\n0,فاز النادي أمس,1,0\n1,حملة تطعيم للاعبين,0,1\n"
    assert open_table(save(content)).topic_columns == ["sport", "health"]


@pytest.mark.parametrize(("name", "start"), [("id", 1), ("label", 10**18)])
def test_a_few_ids_are_not_topics_either(save, name, start):
    content = f"text,{name}\n" + "".join(f"نص عن شيء ما,{start + number}\n" for number in range(5))
    with pytest.raises(LimitError, match="looks like IDs"):
        read_labelled(save(content), label=name)


def test_one_joined_cell_leaves_a_half_labelled_sheet_unlabelled(save, caplog):
    caplog.set_level("INFO", "ghirbal")
    labelled = read_labelled(save(f"text,label\n{A},sport|health\n" + f"{B},money\n{C},\n" * 5))
    assert labelled.labels[2::2] == [None] * 5
    assert "not yet labelled: 5" in caplog.text
