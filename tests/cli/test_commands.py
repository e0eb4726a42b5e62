import csv
import io
import json
import sys

import pytest

import ghirbal
from ghirbal.files import read_labelled
from ghirbal.training.options import METHODS, STEMMERS

ACTING = "[red]\x1b[2J\x9b:smile:[/oops]\u202e"
SHOWN = r"[red]\x1b[2J\x9b:smile:[/oops]"


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def example_rows():
    labelled = read_labelled("labelled.csv")
    return list(zip(labelled.texts, labelled.labels, strict=True))


def test_help_names_every_choice_and_version_gives_a_number(command):
    assert all(name in command("train --help").out for name in (*METHODS, *STEMMERS))
    assert "compare" in command("").out
    assert command("--version").out.startswith("ghirbal 0.")


def test_train_says_what_it_left_out_and_what_the_model_is_worth(command, folder):
    write_csv(
        folder / "gaps.csv",
        [("text", "label"), *example_rows(), ("نص", ""), ("!", "sports"), ("؟", "sports")],
    )
    result = command("train gaps.csv -o new")
    summary = ghirbal.load("new").summary
    assert (result.code, result.out) == (0, "")
    assert "1 with no label, 2 with no word" in result.err
    assert f"{summary['macro_f1']:.1%}" in result.err
    assert "\x1b" not in result.err


def test_train_from_keywords_promises_no_precision(command):
    assert "No precision is promised" in command("train keywords.csv -o new --unlabelled tweets.csv").err


def test_train_says_which_options_auto_ignores(command):
    assert "ignores --classifier, --rank" in command("train keywords.csv -o new --classifier nb --rank 5").err


def test_train_passes_on_every_option(command, folder):
    (folder / "stop.txt").write_bytes("الدوري\r\nالحكومة\r\nأسعار\r\n".encode("utf-16"))
    line = "--method trsm --classifier svm --theta 2 --C 0.5 --stemmer light --precision 0.8"
    assert command(f"train labelled.csv -o new --stop-words stop.txt {line}").code == 0
    options = {"classifier": "svm", "theta": 2, "C": 0.5, "stemmer": "light", "precision": 0.8}
    texts, labels = zip(*example_rows(), strict=True)
    same = ghirbal.train(texts, labels, "trsm", stop_words=["الدوري", "الحكومة", "أسعار"], **options)
    assert ghirbal.load("new").to_bytes() == same.to_bytes()


def test_the_unlabelled_files_labels_and_column_name_make_no_difference(command, folder):
    texts = [text for text, _ in example_rows()]
    write_csv(folder / "a.csv", [("text", "label"), *example_rows()])
    write_csv(folder / "b.csv", [("id", "tweet"), *enumerate(texts)])
    for name in "ab":
        assert command(f"train keywords.csv -o {name} --text text --unlabelled {name}.csv").code == 0
    command("train keywords.csv -o alone")
    a, b, alone = (ghirbal.load(name).probabilities(texts).tolist() for name in ("a", "b", "alone"))
    assert a == b != alone


def test_evaluate_prints_only_json_on_standard_output(command, trained, folder):
    result = command("evaluate labelled.csv --model model --json --report out.html")
    printed = json.loads(result.out)
    same = ghirbal.evaluate(*zip(*example_rows(), strict=True), trained)
    assert (printed["macro_f1"], printed["confusion"]) == (same.macro_f1, same.confusion)
    assert list(printed["per_class"]) == trained.topics
    assert printed["mislabelled"][0]["row"] == same.mislabelled[0].row + 1
    assert "Telling words" in (folder / "out.html").read_text(encoding="utf-8")


def test_evaluate_cross_validates_without_a_model(command):
    result = command("evaluate labelled.csv --folds 2 --method tfidf --classifier nb")
    for part in ("tfidf + Naive Bayes", "2-fold", "By topic", "Confusion", "mislabelled"):
        assert part in result.out


def test_many_topics_get_a_list_of_confusions(command, folder):
    write_csv(
        folder / "many.csv",
        [("text", "label"), *((text, row % 20) for row, (text, _) in enumerate(example_rows()))],
    )
    result = command("evaluate many.csv --model model")
    assert "Commonest confusions" in result.out
    assert "Labels that the model does not have" in result.err


def test_compare_prints_both_papers_tables_or_a_list(command, folder):
    line = "compare labelled.csv --test-size 0.3 --theta 2 --method tfidf --method trsm --method rsar"
    tables = command(line).out
    printed = json.loads(command(f"{line} --json --report out.html").out)
    assert "Upper approximation" in tables
    assert "Feature selection" in tables
    assert len(printed) == 6
    for one in printed:
        assert {"method", "classifier", "precision", "recall"} < set(one)
        assert f"{one['macro_f1'] * 100:.1f} ±" in tables
    assert "All methods" in (folder / "out.html").read_text(encoding="utf-8")


def test_explain_shows_words_as_typed_and_shares_that_add_up(command, monkeypatch):
    text = "فَازَ الفريـــق بالمباراة"
    assert "الفريـــق" in command("explain --model model", text).out
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{text}\n".encode())))
    printed = json.loads(command("explain - --model model --json").out)
    assert (printed["text"], printed["predicted"]) == (text, "sports")
    shares = sum(one["share"] for one in printed["words"] + printed["related"])
    assert printed["baseline"] + shares == pytest.approx(printed["score"], abs=1e-4)
    assert "unknown" in command("explain --model model", "").out


def test_users_text_never_acts_on_the_terminal(command, folder, monkeypatch):
    monkeypatch.setattr("ghirbal.cli.terminal.stdout.width", 400)
    monkeypatch.setattr("ghirbal.cli.terminal.stderr.width", 400)
    name = f"{ACTING.replace('/', '')}.csv"
    rows = [(f"{ACTING} {text}", ACTING if label == "sports" else label) for text, label in example_rows()]
    write_csv(folder / name, [("text", "label"), *rows])
    results = [
        command("train -o new", name),
        command("evaluate --folds 2", name),
        command("compare --folds 2 --theta 2 --method tfidf --method trsm", name),
        command("explain --model new", f"فاز الفريق بالمباراة {ACTING}"),
        command("train -o new --method", ACTING, name),
        command("explain one", ACTING),
    ]
    for result in results:
        assert SHOWN in result.out + result.err
        assert not set("\x1b\x9b\u202e") & set(result.out + result.err)
    printed = command("explain --model new --json", ACTING).out
    assert json.loads(printed)["text"] == ACTING
    assert not set("\x1b\x9b\u202e") & set(printed)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train absent.csv -o new", "absent.csv"),
        ("train labelled.csv", "--output"),
        ("train labelled.csv -o new --method bert", 'no method "bert"'),
        ("train labelled.csv -o new --precision 90", "between 0 and 1"),
        ("train labelled.csv -o new --stop-words absent.txt", "absent.txt"),
        ("train labelled.csv -o new --label topic", '"topic"'),
        ("train labelled.csv -o -", "Give a file name"),
        ("train - -o new --unlabelled -", "only once"),
        ("evaluate labelled.csv --model labelled.csv", "not a Ghirbal model"),
        ("evaluate labelled.csv --model model --folds 5", "no effect"),
        ("evaluate keywords.csv", "No topic has two different texts"),
        ("compare labelled.csv --folds 10 --test-size 0.3", "Choose one way"),
        ("compare labelled.csv --folds many", "--folds"),
        ("explain \udcff --model model", "not UTF-8"),
    ],
)
def test_bad_input_ends_with_one_message(command, folder, line, message):
    result = command(line)
    assert result.code != 0
    assert message in result.err.splitlines()[-1]
    assert result.out == ""
    assert not (folder / "new").exists()
