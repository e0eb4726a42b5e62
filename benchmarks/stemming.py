"""Root accuracy and speed beside NLTK's ISRI stemmer: `python benchmarks/stemming.py FOLDER`.

FOLDER holds `SET.tsv` files of `word<TAB>root`, with accepted roots joined by `|`, and may hold
`SET.khoja.tsv` with the answers of Khoja's own program.
"""

import argparse
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

from nltk.stem.isri import ISRIStemmer

from ghirbal.arabic import roots

FOLD = str.maketrans("أإآؤئاى", "ءءءءءءي")

FindRoots = Callable[[list[str]], list[str]]


def isri_roots(words: list[str]) -> list[str]:
    return list(map(ISRIStemmer().stem, words))


STEMMERS: dict[str, FindRoots] = {"Ghirbal": roots, "NLTK ISRI": isri_roots}


def read_pairs(path: Path) -> dict[str, str]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return {word: root for word, root, *_ in rows}


def print_accuracy(path: Path) -> None:
    truth = read_pairs(path)
    answers = {name: find(list(truth)) for name, find in STEMMERS.items()}
    if (khoja := path.with_suffix(".khoja.tsv")).exists():
        answers["Khoja's program"] = list(map(read_pairs(khoja).__getitem__, truth))
    for name, found in answers.items():
        right = [
            answer.translate(FOLD) in accepted.translate(FOLD).split("|")
            for answer, accepted in zip(found, truth.values(), strict=True)
        ]
        whole, odd, even = (sum(part) / len(part) for part in (right, right[::2], right[1::2]))
        print(f"{path.stem:8}{name:17}{whole:.1%} of {len(right):,} (odd lines {odd:.1%}, even {even:.1%})")


def print_speed(kind: str, words: list[str]) -> None:
    for name, find in STEMMERS.items():
        find(words[:1])
        started = time.process_time()
        find(words)
        speed = len(words) / (time.process_time() - started)
        print(f"{name:11}{speed:>11,.0f} words/s on {len(words):,} {kind}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    paths = [path for path in sorted(parser.parse_args().folder.glob("*.tsv")) if "." not in path.stem]
    if not paths:
        parser.error("the folder has no SET.tsv")
    for path in paths:
        print_accuracy(path)
    words = sorted({word for path in paths for word in read_pairs(path)})
    print_speed("real words", words)
    # A stray letter inside a word makes stems that no dictionary has, which is the slowest path.
    made_up = {word[:-2] + letter + word[-2:] for word, letter in product(words, "بجدرسصطعفقكلمن")}
    print_speed("made-up words", sorted(made_up))


if __name__ == "__main__":
    main()
