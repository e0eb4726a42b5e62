import json

import polars as pl
import pytest

COMPARE = "compare labelled.csv --folds 2 --method tfidf --method trsm --classifier nb"


def test_compare_sweeps_a_repeated_setting_over_seeds_and_saves_everything(command, folder):
    result = command(f"{COMPARE} --theta 1 --theta 5 --seeds 2 --json --tables out --answers answers.csv")
    printed = {one["name"]: one for one in json.loads(result.out)}
    swept = printed["trsm + Naive Bayes, theta=5"]
    assert len(printed) == 3
    assert [(fold["seed"], fold["chosen"]["theta"]) for fold in swept["folds"]] == [
        (0, 5),
        (0, 5),
        (1, 5),
        (1, 5),
    ]
    assert json.loads(command(f"{COMPARE} --theta 1 --theta 5 --seed 0 --seed 1 --json").out) == [
        *printed.values()
    ]

    methods = pl.read_csv(folder / "out" / "methods.csv")
    assert dict(methods.select("name", "macro_f1").rows()) == {
        name: one["macro_f1"] for name, one in printed.items()
    }
    differences = pl.read_csv(folder / "out" / "differences.csv").filter(name=swept["name"])
    assert differences.drop("name").to_dicts() == swept["differences"]
    latex = (folder / "out" / "methods.tex").read_text(encoding="utf-8")
    assert rf"{swept['macro_f1'] * 100:.1f} $\pm$ {swept['spread']['macro_f1'] * 100:.1f} \\" in latex
    answers = pl.read_csv(folder / "answers.csv")
    assert (answers["label"] == answers[swept["name"]]).sum() / len(answers) == pytest.approx(
        swept["accuracy"]
    )
    assert answers["row"].min() == 1


def test_evaluate_exports_topics_whatever_their_names(command, folder):
    rows = pl.read_csv(folder / "labelled.csv")
    rows.with_columns(pl.col("label").replace("sports", r"=R&D_\end{x}")).write_csv(folder / "odd.csv")
    assert command("evaluate odd.csv --folds 2 --method tfidf --tables out").code == 0
    assert r"=R\&D\_\textbackslash{}end\{x\} &" in (folder / "out" / "topics.tex").read_text(encoding="utf-8")
    assert "'=R&D" in (folder / "out" / "topics.csv").read_text(encoding="utf-8")


def test_evaluate_tells_no_topic_from_no_known_word(command, folder):
    (folder / "few.csv").write_text("text,label\nصباح الخير يا حلوين,sports\n...,sports\n", encoding="utf-8")
    result, always = (command(f"evaluate few.csv --model model {more}") for more in ("", "--always"))
    assert ("No topic" in result.out, "No known word" in result.out, "--always" in result.err) == (True,) * 3
    assert ("No topic" in always.out, "No known word" in always.out) == (False, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train labelled.csv -o out --method trsm --theta 2 --theta 5", "--theta is given 2 times"),
        ("evaluate labelled.csv --seed 1 --seed=2", "--seed is given 2 times"),
        ("compare labelled.csv --folds 2 --folds 3", "--folds is given 2 times"),
        ("compare labelled.csv --seed 2 --seeds 3", "Both --seed and --seeds"),
        ("compare labelled.csv --answers labelled.csv", "overwrite the input"),
        ("compare labelled.csv --answers out.txt", "Cannot tell the format"),
        ("compare labelled.csv --tables labelled.csv", "Cannot make the folder"),
        ("evaluate topics.csv --tables .", "overwrite the input"),
    ],
)
def test_what_would_lose_a_value_or_a_file_is_refused(command, folder, line, message):
    (folder / "topics.csv").write_bytes((folder / "labelled.csv").read_bytes())
    result = command(line)
    assert (result.code != 0, result.out) == (True, "")
    assert message in result.err
