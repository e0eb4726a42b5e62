"""Save a small model of each method, with its answers: `python scripts/save_fixture_models.py`.

Run it once for each new format version. The tests open every version's folder, and none is ever remade.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import ghirbal
from ghirbal.features import lexicon
from ghirbal.files import read_labelled
from ghirbal.model.model_file import FORMAT_VERSION
from ghirbal.training.options import METHODS

ROOT = Path(__file__).parent.parent
LEXICON_WORDS = 3000
# Between them, these cover both classifiers and all three stemmers.
OPTIONS = {
    "tfidf": {"classifier": "nb"},
    "trsm": {"theta": 2, "stemmer": "light"},
    "lsa": {"classifier": "nb", "stemmer": "none"},
}
THINGS = ["الفندق", "المطعم", "الطعام", "الفيلم", "الكتاب", "المنتج", "المكان", "العمل"]
OPINIONS = {
    "positive": ["ممتاز", "رائع", "جميل", "جيد", "حلو"],
    "negative": ["سيء", "فاشل", "ممل", "قبيح", "زفت"],
}
TEXTS = [
    "فَازَ المنتخـــب في #المباراة_النهائية ⚽ https://example.com/1",
    "ﺍﺭﺗﻔﻌﺖ أسعار النفط والذهب ٢٠٪",
    "وبمستشفياتهم أطباء يعالجووووون المرضى",
    "الرئيس يستقبل وفد البرلمانيين",
    "تحديث iPhone الجديد يبطئ الهاتف",
    "رواية جديدة في معرضالكتاب",
    "صباح الخير يا جماعة",
    "el 7okouma w ra2is",
    "الخدمة ليست ممتازة",
    "ظغثفخ",
    "",
]


def use_a_short_lexicon(folder: Path) -> None:
    """The whole one would make the model of `auto` megabytes long."""
    whole, kept = lexicon.packaged_lexicon(), np.arange(LEXICON_WORDS)
    arrays = {"codes": whole.codes[kept], "norms": whole.norms[kept], "codebooks": whole.codebooks}
    np.savez(path := folder / "lexicon.npz", **whole.words.take(kept).arrays(), **arrays)
    latin = kept[whole.words.take(kept).is_latin()]
    np.savez(translations := folder / "translations.npz", codes=whole.codes[latin], norms=whole.norms[latin])
    lexicon.PACKAGED, lexicon.TRANSLATIONS = path, translations
    lexicon.packaged_lexicon.cache_clear()


def models() -> Iterator[tuple[str, ghirbal.Model]]:
    """One of each method, and one for each other thing that a file can hold."""
    labelled = read_labelled(ROOT / "examples/labelled.csv")
    for method in METHODS:
        options = {"rank": 12} | OPTIONS.get(method, {"stemmer": "none"})
        yield method, ghirbal.train(labelled.texts, labelled.labels, method, **options)
    model = ghirbal.train(labelled.texts, labelled.labels)
    yield "edited", model.merged(["politics", "economy"], into="news").without(["culture"])
    sets = [[label, "news"] if label in ("politics", "economy") else [label] for label in labelled.labels]
    yield "several", ghirbal.train(labelled.texts, sets)
    rows = [
        (f"{thing} {word}", label) for label, words in OPINIONS.items() for word in words for thing in THINGS
    ]
    yield "opinions", ghirbal.train(*zip(*rows, strict=True))


def main() -> None:
    (folder := ROOT / f"tests/fixtures/models-v{FORMAT_VERSION}").mkdir()
    answers = {}
    with tempfile.TemporaryDirectory() as scratch:
        use_a_short_lexicon(Path(scratch))
        for name, model in models():
            model.save(folder / f"{name}.ghirbal")
            result = model.predict(TEXTS)
            answers[name] = {
                "labels": result.labels,
                "confidence": result.confidence.tolist(),
                "certainty": result.certainty,
                "shares": [word.share for word in model.explain(TEXTS[0]).words],
            }
    content = json.dumps({"texts": TEXTS, "answers": answers}, ensure_ascii=False, indent=1)
    (folder / "answers.json").write_text(content + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
