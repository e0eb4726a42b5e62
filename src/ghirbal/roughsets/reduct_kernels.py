"""QuickReduct's inner loops.

A group of rows is tallied as its size, its decidable rows, and the sum of the squared sizes of its kins.
Size² less that sum counts its conflicts: the ordered pairs of rows with different decisions.
"""

import numpy as np

from ghirbal.compiling import kernel

SETTLED = -1

Columns = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


@kernel
def mark_attributes(rows: np.ndarray, starts: np.ndarray, attributes: np.ndarray, marks: np.ndarray) -> None:
    for row in rows:
        for entry in range(starts[row], starts[row + 1]):
            marks[attributes[entry]] = True


@kernel
def regroup(
    open_rows: np.ndarray, members: Rows, n_blocks: int, n_kins: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Number the blocks and kins afresh, tally them, and settle the rows of each block with one decision.

    Gives the rows still open, the tallies, the kins' sizes, and each block's new number.
    """
    block_of, kin_of, decidable = members
    old_kin_sizes, row_of_kin = np.zeros(n_kins, np.int64), np.zeros(n_kins, np.int64)
    for row in open_rows:
        old_kin_sizes[kin_of[row]] += 1
        row_of_kin[kin_of[row]] = row

    new_block, new_kin = np.full(n_blocks, SETTLED, np.int64), np.zeros(n_kins, np.int64)
    tallies, kin_sizes = np.zeros((n_blocks, 3), np.int64), np.zeros(n_kins, np.int64)
    n_blocks = n_kins = 0
    for kin, size in enumerate(old_kin_sizes):
        if size:
            row = row_of_kin[kin]
            if new_block[block_of[row]] == SETTLED:
                new_block[block_of[row]] = n_blocks
                n_blocks += 1
            block = new_block[block_of[row]]
            tallies[block, 0] += size
            tallies[block, 1] += size * decidable[row]
            tallies[block, 2] += size * size
            new_kin[kin], kin_sizes[n_kins] = n_kins, size
            n_kins += 1

    n_open = 0
    for row in open_rows:
        block = new_block[block_of[row]]
        if tallies[block, 0] ** 2 == tallies[block, 2]:
            block_of[row] = SETTLED
        else:
            block_of[row], kin_of[row], open_rows[n_open] = block, new_kin[kin_of[row]], row
            n_open += 1
    return open_rows[:n_open], tallies[:n_blocks], kin_sizes[:n_kins], new_block


@kernel
def rate_attributes(
    attributes: np.ndarray, columns: Columns, members: Rows, tallies: np.ndarray, kin_sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that each attribute would add to the positive region, and the conflicts that it would end.

    Settled rows are dropped from `columns` on the way. The tallies are left as they were found.
    """
    starts, ends, rows, values = columns
    block_of, kin_of, _ = members
    gains, parted = np.zeros(len(attributes), np.int64), np.zeros(len(attributes), np.int64)
    cells, cell_kin_sizes = np.zeros_like(tallies), np.zeros_like(kin_sizes)
    is_touched = np.zeros(len(tallies), np.bool_)
    touched = np.empty(len(tallies), np.int64)
    for place, attribute in enumerate(attributes):
        start = end = starts[attribute]
        n_touched = 0
        for entry in range(start, ends[attribute]):
            block = block_of[rows[entry]]
            if block != SETTLED:
                rows[end], values[end] = rows[entry], values[entry]
                end += 1
                if not is_touched[block]:
                    is_touched[block] = True
                    touched[n_touched] = block
                    n_touched += 1
                    parted[place] += tallies[block, 0] ** 2 - tallies[block, 2]
        ends[attribute] = end

        # The rows of each value leave their blocks for cells of their own.
        first = start
        while first < end:
            last = first + 1
            while last < end and values[last] == values[first]:
                last += 1
            _count(rows, first, last, members, tallies, kin_sizes, -1)
            _count(rows, first, last, members, cells, cell_kin_sizes, 1)
            for entry in range(first, last):
                block = block_of[rows[entry]]
                conflicts = cells[block, 0] ** 2 - cells[block, 2]
                gains[place] += 0 if conflicts else cells[block, 1]
                parted[place] -= conflicts
                cells[block, 0] = cells[block, 1] = cells[block, 2] = 0
                cell_kin_sizes[kin_of[rows[entry]]] = 0
            first = last

        # What stays behind has the value that is not stored.
        for block in touched[:n_touched]:
            conflicts = tallies[block, 0] ** 2 - tallies[block, 2]
            gains[place] += 0 if conflicts else tallies[block, 1]
            parted[place] -= conflicts
            is_touched[block] = False
        _count(rows, start, end, members, tallies, kin_sizes, 1)
    return gains, parted


@kernel
def _count(
    rows: np.ndarray, first: int, last: int, members: Rows, tallies: np.ndarray, kins: np.ndarray, step: int
) -> None:
    block_of, kin_of, decidable = members
    for entry in range(first, last):
        row = rows[entry]
        block, kin = block_of[row], kin_of[row]
        tallies[block, 0] += step
        tallies[block, 1] += step * decidable[row]
        tallies[block, 2] += 2 * step * kins[kin] + 1
        kins[kin] += step
