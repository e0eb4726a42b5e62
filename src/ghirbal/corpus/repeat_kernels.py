"""Kernels that find near repeats: texts meet through shingles, and are then compared word by word."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import free_slots, hash_span, slot_of
from ghirbal.compiling import kernel, subroutine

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
LIMITS = np.array([COMMON_LIMITS, RARE_LIMITS])
ZERO, NINE = ord("0"), ord("9")

Span = tuple[int, int]


def find_originals(
    words: NDArray, starts: NDArray, rarity: NDArray, letters: NDArray, word_starts: NDArray
) -> NDArray[np.int64]:
    """For each text, the earliest one that it derives from, or itself. Texts are distinct, shortest first."""
    originals, room = np.arange(len(starts) - 1), 2 * len(starts)
    # Each text has two anchors, or fewer. Those with one shingle form a list, which starts in its slot.
    anchors = (
        np.empty(room, np.int64),
        np.empty(room, np.uint64),
        np.empty(room, np.int32),
        free_slots(4 * room),
    )
    found, versions = np.full(len(words), -1, np.int32), np.zeros(room, np.int32)
    texts = words.view(np.uint32), rarity, letters, word_starts
    _find_originals(texts, starts, anchors, found, versions, originals)
    return originals


@kernel
def _find_originals(
    texts: tuple, starts: NDArray, anchors: tuple, found: NDArray, versions: NDArray, originals: NDArray
) -> None:
    (words, rarity, _, _), (places, hashes, following, slots) = texts, anchors
    _choose_anchors(words, starts, rarity, anchors)
    for text in range(len(originals)):
        for place in range(starts[text], starts[text + 1] - SHINGLE + 1):
            found[place] = slots[slot_of(hash_span(words, place, place + SHINGLE), slots, hashes)]
            if found[place] >= 0:
                versions[found[place]] += 1

    for text in range(len(originals)):
        for place in range(starts[text], starts[text + 1]):
            anchor, tried = found[place], 0
            while (originals[text] == text) & (anchor >= 0) & (anchor < 2 * text) & (tried < MOST_CANDIDATES):
                other, is_rare = anchor >> 1, versions[found[place]] <= FEW_VERSIONS
                one, two = (starts[other], starts[other + 1]), (starts[text], starts[text + 1])
                if (is_rare and _has_one_word_more(words, one, two)) or _is_repeat(
                    texts, one, two, places[anchor], place, is_rare
                ):
                    originals[text] = originals[other]
                anchor, tried = following[anchor], tried + 1


@subroutine
def _choose_anchors(words: NDArray, starts: NDArray, rarity: NDArray, anchors: tuple) -> None:
    """Each text's middle shingle, which any core covers, and its rarest, which a template does not."""
    places, hashes, following, slots = anchors
    # Backwards, since each anchor goes to the front of its list.
    for text in range(len(starts) - 2, -1, -1):
        start, last = starts[text], starts[text + 1] - SHINGLE
        if last < start:
            continue
        middle, rarest, most = (start + last) >> 1, start, 0.0
        for place in range(start, last + 1):
            weight = _weigh(words, place, place + SHINGLE, rarity)
            if weight > most:
                rarest, most = place, weight
        places[2 * text], places[2 * text + 1] = middle, rarest
        for anchor in range(2 * text + (middle != rarest), 2 * text - 1, -1):
            hashes[anchor] = hash_span(words, places[anchor], places[anchor] + SHINGLE)
            slot = slot_of(hashes[anchor], slots, hashes)
            following[anchor], slots[slot] = slots[slot], anchor


@subroutine
def _is_repeat(texts: tuple, one: Span, two: Span, at_one: int, at_two: int, is_rare: bool) -> bool:
    """Whether two texts that agree at these places differ only as repeats do."""
    words, rarity, letters, word_starts = texts
    shift, start, end = at_two - at_one, at_one, at_one
    while (start > one[0]) & (start + shift > two[0]) and words[start - 1] == words[start + shift - 1]:
        start -= 1
    while (end < one[1]) & (end + shift < two[1]) and words[end] == words[end + shift]:
        end += 1
    size, core = end - start, _weigh(words, start, end, rarity)
    if (end < one[1]) & (end + shift < two[1]):
        cut_one = (end + 1 == one[1]) & _begins(words[end], words[end + shift], letters, word_starts)
        cut_two = (end + shift + 1 == two[1]) & _begins(words[end + shift], words[end], letters, word_starts)
        end += cut_one | cut_two

    added = replaced = 0.0
    for left, right, outer_left, outer_right in (
        ((one[0], start), (two[0], start + shift), one[0], two[0]),
        ((end, one[1]), (end + shift, two[1]), one[1] - 1, two[1] - 1),
    ):
        # Texts that agree again further out, or differ in a figure, fill a template's slot differently.
        if (left[0] < left[1]) & (right[0] < right[1]) and (
            words[outer_left] == words[outer_right] or _has_figure(texts, left) & _has_figure(texts, right)
        ):
            return False
        weights = _weigh(words, left[0], left[1], rarity), _weigh(words, right[0], right[1], rarity)
        heavier = np.int64(weights[1] > weights[0])
        added, replaced = added + weights[heavier], replaced + weights[1 - heavier]
    row, kind = np.int64(is_rare), (size >= SHORT_CORE) + (size >= LONG_CORE)
    return (added <= LIMITS[row, kind, 0] * core) & (replaced <= LIMITS[row, kind, 1] * core)


@subroutine
def _has_one_word_more(words: NDArray, one: Span, two: Span) -> bool:
    if two[1] - two[0] != one[1] - one[0] + 1 or two[1] - two[0] < SHORT_CORE:
        return False
    place = two[0]
    for word in range(one[0], one[1]):
        place += (place - two[0] == word - one[0]) & (words[word] != words[place])
        if words[word] != words[place]:
            return False
        place += 1
    return True


@subroutine
def _weigh(words: NDArray, start: int, end: int, rarity: NDArray) -> float:
    weight = 0.0
    for place in range(start, end):
        weight += rarity[words[place]]
    return weight


@subroutine
def _begins(part: int, word: int, letters: NDArray, starts: NDArray) -> bool:
    """Whether `part` is what a cut would leave of `word`."""
    length = starts[part + 1] - starts[part]
    if length >= starts[word + 1] - starts[word] or ZERO <= letters[starts[part]] <= NINE:
        return False
    return hash_span(letters, starts[part], starts[part + 1]) == hash_span(
        letters, starts[word], starts[word] + length
    )


@subroutine
def _has_figure(texts: tuple, span: Span) -> bool:
    words, _, letters, starts = texts
    found = False
    for place in range(span[0], span[1]):
        found |= ZERO <= letters[starts[words[place]]] <= NINE
    return found
