"""Save a small model of each method, with its answers: `python scripts/save_fixture_models.py`.

Run it once for each new format version. The tests open every version's folder, and none is ever remade.
"""

import json
import tempfile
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
TEXTS = [
    "فَازَ المنتخـــب في #المباراة_النهائية ⚽ https://example.com/1",
    "ﺍﺭﺗﻔﻌﺖ أسعار النفط والذهب ٢٠٪",
    "وبمستشفياتهم أطباء يعالجووووون المرضى",
    "الرئيس يستقبل وفد البرلمانيين",
    "تحديث iPhone الجديد يبطئ الهاتف",
    "رواية جديدة في معرضالكتاب",
    "ظغثفخ",
    "",
]


def use_a_short_lexicon(folder: Path) -> None:
    """The whole one would make the model of `auto` megabytes long."""
    whole, kept = lexicon.packaged_lexicon(), np.arange(LEXICON_WORDS)
    arrays = {"codes": whole.codes[kept], "norms": whole.norms[kept], "codebooks": whole.codebooks}
    np.savez(path := folder / "lexicon.npz", **whole.words.take(kept).arrays(), **arrays)
    lexicon.PACKAGED = path
    lexicon.packaged_lexicon.cache_clear()


def main() -> None:
    (folder := ROOT / f"tests/fixtures/models-v{FORMAT_VERSION}").mkdir()
    labelled, answers = read_labelled(ROOT / "examples/labelled.csv"), {}
    with tempfile.TemporaryDirectory() as scratch:
        use_a_short_lexicon(Path(scratch))
        for method in METHODS:
            options = (
                {"rank": 12, "stemmer": "none"} if method not in OPTIONS else {"rank": 12} | OPTIONS[method]
            )
            model = ghirbal.train(labelled.texts, labelled.labels, method, **options)
            model.save(folder / f"{method}.ghirbal")
            result = model.predict(TEXTS)
            answers[method] = {
                "labels": result.labels,
                "confidence": result.confidence.tolist(),
                "certainty": result.certainty,
                "shares": [word.share for word in model.explain(TEXTS[0]).words],
            }
    content = json.dumps({"texts": TEXTS, "answers": answers}, ensure_ascii=False, indent=1)
    (folder / "answers.json").write_text(content + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
