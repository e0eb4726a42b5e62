from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ghirbal.arabic import memo
from ghirbal.arabic.hashing import SEED, mix


def ask(remembered, numbers, worked_out=None):
    def work_out(places):
        if worked_out is not None:
            worked_out.append(numbers[places].tolist())
        return np.column_stack([numbers[places], -numbers[places]]).astype(np.float32)

    return remembered.rows(mix(SEED, numbers), work_out)


def test_a_word_is_worked_out_once():
    remembered, worked_out = memo.RowMemo(2), []
    assert ask(remembered, np.array([5, 7, 5]), worked_out).tolist() == [[5, -5], [7, -7], [5, -5]]
    assert ask(remembered, np.array([7, 9]), worked_out).tolist() == [[7, -7], [9, -9]]
    assert worked_out == [[5, 7], [9]]


def test_threads_get_the_right_rows_from_a_memo_that_keeps_filling(monkeypatch):
    monkeypatch.setattr(memo, "MOST_WORDS", 50)
    remembered, random = memo.RowMemo(2), np.random.default_rng(0)
    batches = [random.integers(200, size=size) for size in random.integers(120, size=400)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda numbers: ask(remembered, numbers), batches))
    assert np.array_equal(np.concatenate(answers)[:, 0], np.concatenate(batches))
