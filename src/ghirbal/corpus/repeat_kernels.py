"""Kernels that find near repeats: texts meet through shingles, and are then compared word by word."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import hash_span, index_words, slot_of
from ghirbal.compiling import inlined, kernel

SHINGLE = 3
# A text is compared with only so many texts for each shingle, which keeps the time linear.
MOST_CANDIDATES = 4
# A shorter core may be a stock phrase. A long one is what is left of a retweet cut at 140 letters.
SHORT_CORE, LONG_CORE = 6, 14
# A core in more distinct texts than this may be the fixed part of a template.
FEW_VERSIONS = 6
# The weight that a repeat may add, and that it may replace, relative to a short, a middling and a long core.
RARE_LIMITS = ((1.2, 0.0), (2.0, 0.3), (np.inf, 0.3))
COMMON_LIMITS = ((0.25, 0.0), (0.7, 0.0), (1.0, 0.15))
ZERO, NINE = ord("0"), ord("9")


@kernel
def find_originals(
    words: NDArray, starts: NDArray, rarity: NDArray, letters: NDArray, word_starts: NDArray
) -> NDArray[np.int64]:
    """For each text, the earliest one that it derives from, or itself. Texts are distinct, shortest first."""
    owners, places = _choose_anchors(words, starts, rarity)
    hashes = np.empty(len(places), np.uint64)
    for anchor, place in enumerate(places):
        hashes[anchor] = hash_span(words, place, place + SHINGLE)
    slots = index_words(hashes, 4)[0]
    # Anchors with one shingle form a list, which starts at the first of them.
    following, last = np.full(len(places), -1, np.int32), np.arange(len(places))
    for anchor in range(len(places)):
        first = slots[slot_of(hashes[anchor], slots, hashes)]
        if first != anchor:
            following[last[first]], last[first] = anchor, anchor

    found, versions = np.full(len(words), -1, np.int32), np.zeros(len(places), np.int32)
    for text in range(len(starts) - 1):
        for place in range(starts[text], starts[text + 1] - SHINGLE + 1):
            found[place] = slots[slot_of(hash_span(words, place, place + SHINGLE), slots, hashes)]
            if found[place] >= 0:
                versions[found[place]] += 1

    originals = np.arange(len(starts) - 1)
    for text in range(len(originals)):
        for place in range(starts[text], starts[text + 1]):
            anchor, tried = found[place], 0
            while originals[text] == text and anchor >= 0 and tried < MOST_CANDIDATES:
                other = owners[anchor]
                if other >= text:
                    break
                one, two = words[starts[other] : starts[other + 1]], words[starts[text] : starts[text + 1]]
                at_one, at_two = places[anchor] - starts[other], place - starts[text]
                is_rare = versions[found[place]] <= FEW_VERSIONS
                if _is_repeat(one, two, at_one, at_two, is_rare, rarity, letters, word_starts):
                    originals[text] = originals[other]
                anchor, tried = following[anchor], tried + 1
    return originals


@inlined
def _choose_anchors(words: NDArray, starts: NDArray, rarity: NDArray) -> tuple[NDArray, NDArray]:
    """Each text's middle shingle, which any core covers, and its rarest, which a template does not."""
    owners, places = np.empty(2 * len(starts), np.int32), np.empty(2 * len(starts), np.int64)
    count = 0
    for text in range(len(starts) - 1):
        start, last = starts[text], starts[text + 1] - SHINGLE
        if last < start:
            continue
        middle, rarest, most = (start + last) // 2, start, 0.0
        for place in range(start, last + 1):
            weight = _weigh(words, place, place + SHINGLE, rarity)
            if weight > most:
                rarest, most = place, weight
        owners[count : count + 2], places[count], places[count + 1] = text, middle, rarest
        count += 1 if middle == rarest else 2
    return owners[:count], places[:count]


@kernel
def _is_repeat(
    one: NDArray,
    two: NDArray,
    at_one: int,
    at_two: int,
    is_rare: bool,
    rarity: NDArray,
    letters: NDArray,
    word_starts: NDArray,
) -> bool:
    """Whether two texts that agree at these places differ only as repeats do."""
    if is_rare and _has_one_word_more(one, two):
        return True
    shift, start, end = at_two - at_one, at_one, at_one
    while min(start, start + shift) > 0 and one[start - 1] == two[start + shift - 1]:
        start -= 1
    while end < len(one) and end + shift < len(two) and one[end] == two[end + shift]:
        end += 1
    size, core = end - start, _weigh(one, start, end, rarity)
    if end < len(one) and end + shift < len(two):
        cut_one = end + 1 == len(one) and _begins(one[end], two[end + shift], letters, word_starts)
        cut_two = end + shift + 1 == len(two) and _begins(two[end + shift], one[end], letters, word_starts)
        end += cut_one or cut_two

    added = replaced = 0.0
    for left, right, outer in ((one[:start], two[: start + shift], 0), (one[end:], two[end + shift :], -1)):
        if len(left) and len(right):
            # Texts that agree again further out, or differ in a figure, fill a template's slot differently.
            figures = _has_figure(left, letters, word_starts) and _has_figure(right, letters, word_starts)
            if figures or left[outer] == right[outer]:
                return False
        weights = _weigh(left, 0, len(left), rarity), _weigh(right, 0, len(right), rarity)
        added, replaced = added + max(weights), replaced + min(weights)
    kind = int(size >= SHORT_CORE) + int(size >= LONG_CORE)
    limits = RARE_LIMITS[kind] if is_rare else COMMON_LIMITS[kind]
    return added <= limits[0] * core and replaced <= limits[1] * core


@kernel
def _has_one_word_more(one: NDArray, two: NDArray) -> bool:
    if len(two) != len(one) + 1 or len(two) < SHORT_CORE:
        return False
    skipped = 0
    for place in range(len(one)):
        if one[place] != two[place + skipped]:
            if skipped or one[place] != two[place + 1]:
                return False
            skipped = 1
    return True


@inlined
def _weigh(words: NDArray, start: int, end: int, rarity: NDArray) -> float:
    weight = 0.0
    for place in range(start, end):
        weight += rarity[words[place]]
    return weight


@kernel
def _begins(part: int, word: int, letters: NDArray, starts: NDArray) -> bool:
    """Whether `part` is what a cut would leave of `word`."""
    length = starts[part + 1] - starts[part]
    if length >= starts[word + 1] - starts[word] or ZERO <= letters[starts[part]] <= NINE:
        return False
    return hash_span(letters, starts[part], starts[part + 1]) == hash_span(
        letters, starts[word], starts[word] + length
    )


@kernel
def _has_figure(words: NDArray, letters: NDArray, starts: NDArray) -> bool:
    for word in words:  # noqa: SIM110
        if ZERO <= letters[starts[word]] <= NINE:
            return True
    return False
