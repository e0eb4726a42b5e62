import io
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import ghirbal
from ghirbal.errors import LimitError, ModelFileError, OutputError
from ghirbal.limits import MAX_MODEL_BYTES
from ghirbal.model import archive
from ghirbal.model.model import from_bytes

TEXTS = ["فاز المنتخب بالكأس", "وبأسعارهم ترتفع البورصة", "ظغثفخ"]


@pytest.fixture(scope="module")
def data(auto_model):
    return auto_model.to_bytes()


@pytest.fixture(scope="module")
def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as members:
        return archive.read_header(members), archive.read_arrays(members)


def test_a_fresh_process_answers_alike_without_scikit_learn_or_the_lexicon(auto_model, tmp_path):
    auto_model.save(tmp_path / "model")
    program = (
        "import ghirbal, json, sys; result = ghirbal.load(sys.argv[1]).predict(json.loads(sys.argv[2]));"
        "loaded = {'sklearn', 'ghirbal.features.lexicon'} & set(sys.modules);"
        "print(json.dumps([result.labels, result.confidence.tolist(), list(loaded)]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / "model", json.dumps(TEXTS)])
    result = auto_model.predict(TEXTS)
    assert json.loads(printed) == [result.labels, result.confidence.tolist(), []]


def test_a_dozen_topics_take_under_ten_megabytes():
    assert len(ghirbal.load().to_bytes()) < 10_000_000


@pytest.mark.parametrize("method", ["auto", "tfidf"])
def test_the_order_of_a_models_words_does_not_spell_out_a_text(labelled_posts, method):
    secret = [f"سر{letter}ظ" for letter in "نبقجلدعسمك"]
    texts, labels = labelled_posts
    thrice = [f"{texts[row]} {' '.join(secret)} {texts[row + 1]}" for row in (0, 40, 80)]
    scorer = ghirbal.train([*texts, *thrice], [*labels, *["health"] * 3], method, stemmer="none").scorer
    words = scorer.words if method == "auto" else scorer.chain.vocabulary.terms
    stored = [word for word in words.tolist() if word in secret]
    assert sorted(stored) == sorted(secret)
    assert stored not in (secret, secret[::-1])


def test_an_interrupted_save_leaves_the_old_file(auto_model, tmp_path, monkeypatch):
    (tmp_path / "model").write_bytes(b"old")

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        auto_model.save(tmp_path / "model")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("model", b"old")]


def test_missing_paths_are_named(auto_model, tmp_path):
    with pytest.raises(ModelFileError, match=r"Cannot open the model .*nowhere"):
        ghirbal.load(tmp_path / "nowhere")
    with pytest.raises(OutputError, match="nowhere"):
        auto_model.save(tmp_path / "nowhere" / "model")


def test_foreign_files_are_called_so():
    with zipfile.ZipFile(other_zip := io.BytesIO(), "w") as members:
        members.writestr("notes.txt", "hello")
    for foreign in (b"", b"text,label\n", other_zip.getvalue(), archive.pack({"format": "other"}, {})):
        with pytest.raises(ModelFileError, match="not a Ghirbal model"):
            from_bytes(foreign)


def test_a_newer_file_asks_for_an_upgrade(parts):
    with pytest.raises(ModelFileError, match=r"version 99.*Upgrade"):
        from_bytes(archive.pack(parts[0] | {"version": 99}, {}))


def test_a_cut_or_altered_file_is_called_damaged(data):
    middle = len(data) // 2
    for damaged in (data[:middle], data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]):
        with pytest.raises(ModelFileError, match="damaged"):
            from_bytes(damaged)


def stored(header, arrays):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as members:
        members.writestr(archive.HEADER, json.dumps(header))
        for name, array in arrays.items():
            with members.open(f"{name}.npy", "w") as member:
                np.save(member, array)
    return file.getvalue()


def test_every_array_is_checked_against_the_others(parts):
    header, arrays = parts
    assert from_bytes(stored(header, arrays)).topics == header["topics"]
    for name, array in arrays.items():
        with pytest.raises(ModelFileError, match="damaged"):
            from_bytes(stored(header, arrays | {name: array[: len(array) // 2]}))


@pytest.mark.parametrize(
    "name",
    [
        *("alphabet/entries", "alphabet/lengths", "alphabet/ligatures", "scorer/spellings", "scorer/lengths"),
        *(
            "scorer/typical_words",
            "scorer/related_members",
            "scorer/related_spokesmen",
            "scorer/related_stem_ids",
        ),
    ],
)
def test_places_outside_an_array_are_refused(parts, name):
    header, arrays = parts
    with pytest.raises(ModelFileError, match="damaged"):
        from_bytes(stored(header, arrays | {name: np.full(arrays[name].shape, 2**30 + 8)}))


def test_a_pickled_array_is_never_opened(parts):
    with pytest.raises(ModelFileError, match="not a plain array"):
        from_bytes(stored(parts[0], {"scorer/bias": np.array([print], object)}))


def test_a_file_that_unpacks_past_the_limit_is_refused_unread():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as members:
        members.writestr("huge.npy", b"x")
        members.getinfo("huge.npy").file_size = MAX_MODEL_BYTES + 1
    with pytest.raises(LimitError, match="unpacks to"):
        from_bytes(file.getvalue())


def test_ngrams_that_would_jam_their_table_are_refused(parts):
    header, arrays = parts
    crowded = np.arange(len(arrays["scorer/ngrams"]), dtype=np.uint64)
    with pytest.raises(ModelFileError, match="crowd"):
        from_bytes(stored(header, arrays | {"scorer/ngrams": crowded}))
