"""Files as users bring them are read with no options: the samples in inputs/, beside the folder of sets."""

import csv
import json
from pathlib import Path

import polars as pl
from figures import Figure

from ghirbal.arabic import tokenize
from ghirbal.errors import InputError
from ghirbal.files import open_table, read_labelled
from ghirbal.files.dates import read_dates

# What inputs/README.md gives: the number of rows, or None where a refusal is right too.
ROWS = {
    "made/nodexl.xlsx": 7,
    "made/stray-quotes.tsv": 3,
    "made/awkward-cells.csv": 7,
    "real/sm_news_ar_tst.csv": 1103,
    "real/AJGT.xlsx": 1800,
    "real/AMCD Ver 0.1.csv": 4189,
    "real/ASTD_Tweets.txt": 10_006,
    "real/test_Arabic_tweets_negative_20190413.tsv": 5781,
    "real/MSAC.arff": 2000,
    "real/sanad_folder_per_class": 140,
    "real/v11_retweet_extended.json": 1,
}
CUT_OFF = {"real/youm7.txt": "cut_letter", "real/twarc2_stream_cut_off.jsonl": "broken_json"}


def figures(data):
    inputs = data.parent / "inputs"
    expected = json.loads((inputs / "exports" / "expected.json").read_text("utf-8"))
    outcomes = {name: outcome(inputs / "exports" / name, wanted) for name, wanted in expected.items()}
    yield counted(
        "Exports read as expected", [name for name in outcomes if outcomes[name] != "right"], outcomes
    )
    wrong = [name for name in outcomes if outcomes[name] == "wrong"]
    yield counted("The same, or refused where that is allowed", wrong, outcomes, "100")

    clean = {"texts": texts_of(inputs / "made" / "clean.csv")}
    made = [path for path in sorted(inputs.glob("made/*")) if f"made/{path.name}" not in ROWS]
    wrong = [path.name for path in made if outcome(path, clean) != "right"]
    yield counted("The same six texts, saved in other ways", wrong, made, "100")

    wrong = [name for name, rows in ROWS.items() if len(texts_of(inputs / name)) != rows]
    wrong += [name for name, kind in CUT_OFF.items() if refusal_of(inputs / name) != kind]
    yield counted(
        "Untidy and real files with the right rows, or the cause named", wrong, ROWS | CUT_OFF, "100"
    )

    with (inputs / "dates.csv").open(encoding="utf-8") as file:
        dates = {row["typed"]: row["day"] for row in csv.DictReader(file)}
    wrong = [typed for typed, day in dates.items() if days(pl.Series([typed])) != [day]]
    yield counted("Ways to write a time that give the right day", wrong, dates, "100")


def counted(name, misses, cases, target=""):
    named = f" (not {', '.join(misses)})" if 0 < len(misses) < 4 and target else ""
    return Figure(f"{name}, % of {len(cases)}{named}", [100 - 100 * len(misses) / len(cases)], target)


def outcome(path: Path, wanted):
    try:
        source = open_table(path)
        rows = source.read()
        labels = read_labelled(path).labels if "labels" in wanted else None
    except InputError:
        return "refused" if wanted.get("or_message") else "wrong"
    order = sorted if wanted.get("any_order") else list
    same = order(map(words, rows[source.text_column])) == order(map(words, wanted["texts"]))
    if "dates" in wanted:
        same &= source.date_column is not None and days(rows[source.date_column]) == wanted["dates"]
    if labels is not None:
        same &= list(map(topics, labels)) == list(map(topics, wanted["labels"]))
    return "right" if same else "wrong"


def texts_of(path):
    source = open_table(path)
    return source.read()[source.text_column].to_list()


def refusal_of(path):
    try:
        texts_of(path)
    except InputError as error:
        return error.kind
    return None


def words(text):
    return tokenize(text or "")


def days(column):
    return read_dates(column)[0].dt.to_string("%F").to_list()


def topics(label):
    return set(label) if isinstance(label, list) else label and set(str(label).split("|"))
