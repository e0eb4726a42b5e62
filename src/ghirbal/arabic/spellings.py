"""Words and hashtags as people typed them. Normalised spellings are for matching, not for reading."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.alphabet import Alphabet
from ghirbal.arabic.buffers import Run, Texts, text_runs
from ghirbal.arabic.decoding import decoded
from ghirbal.arabic.hashing import take_spans
from ghirbal.arabic.texts import locate_run, read_words
from ghirbal.arabic.words import WordIndex, WordList

_DIACRITICS = "\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed\u08d3-\u08ff"
_UNREAD = re.compile(
    f"[{_DIACRITICS}\N{ARABIC TATWEEL}\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_STRETCH = re.compile(r"([^\W\d])\1{2,}")
# Neither a link's fragment nor an HTML entity such as &#1605; is a hashtag.
_HASHTAG = re.compile(rf"#(?<![A-Za-z0-9/&]#)(?=[\d_]*[^\W\d_])[\w{_DIACRITICS}]+")


def typed_spellings(
    words: WordList | Iterable[str], texts: Texts, alphabet: Alphabet | None = None
) -> list[str]:
    """Each normalised word's commonest spelling in `texts`, or the word itself if they lack it.

    >>> typed_spellings(["مدرسه", "الي", "قلم"], ["المعلم ذهب إلى مَدْرَسَة", "مدرسه", "مدرســة"])
    ['مدرسة', 'إلى', 'قلم']
    """
    words = words if isinstance(words, WordList) else WordList.of(words)
    wanted, places = words.distinct()
    index = WordIndex(wanted)
    typed: Counter[str] = Counter()
    for run in text_runs(texts):
        typed.update(_typed_forms(decoded(run), index, alphabet))
    counts: Counter[str] = Counter()
    for form, count in zip(_plain("\n".join(typed)).split("\n"), typed.values(), strict=False):
        counts[form] += count

    # Reading the forms again keeps only those that still are one wanted word.
    forms = [form for form, _ in counts.most_common()]
    again = read_words(forms, alphabet)
    single = np.flatnonzero(again.lengths() == 1)
    owners = index.find(again.words)[again.word_ids[again.text_starts[single]]]
    spellings = np.array(wanted.tolist(), object)
    found, firsts = np.unique(owners, return_index=True)
    spellings[found[found >= 0]] = np.array(forms, object)[single[firsts[found >= 0]]]
    return spellings[places].tolist()


def hashtags(texts: Iterable[str | None]) -> list[list[str]]:
    """Each text's distinct hashtags, in the spelling that is commonest in `texts`.

    >>> hashtags(["#رؤية_2030 و #الصحة", "#الصحه", "#الصحة", "رقم #1"])
    [['#رؤية_2030', '#الصحة'], ['#الصحة'], ['#الصحة'], []]
    """
    found = [_HASHTAG.findall(text) if isinstance(text, str) and "#" in text else [] for text in texts]
    counts = Counter(tag for tags in found for tag in tags)
    batch = read_words(list(counts))
    variants: defaultdict[bytes, Counter[str]] = defaultdict(Counter)
    keys = {}
    for tag, start, end in zip(counts, batch.text_starts, batch.text_starts[1:], strict=False):
        keys[tag] = batch.word_ids[start:end].tobytes() or tag.encode()
        variants[keys[tag]][_plain(tag).rstrip("_")] += counts[tag]
    shown = {tag: variants[key].most_common(1)[0][0] for tag, key in keys.items()}
    return [list(dict.fromkeys(shown[tag] for tag in tags)) for tags in found]


def _typed_forms(run: Run, index: WordIndex, alphabet: Alphabet | None) -> dict[str, int]:
    occurrences, spans = locate_run(run, alphabet)
    chosen: NDArray[np.int64] = np.flatnonzero(index.find(occurrences) >= 0)
    distinct, places = WordList.packed(*take_spans(run.buffer, spans.ravel(), 2 * chosen)).distinct()
    return dict(zip(distinct.tolist(), np.bincount(places).tolist(), strict=True))


def _plain(typed: str) -> str:
    """Without presentation forms, diacritics, tatweel, direction marks or stretched letters."""
    return _STRETCH.sub(r"\1", _UNREAD.sub("", unicodedata.normalize("NFKC", typed)))
