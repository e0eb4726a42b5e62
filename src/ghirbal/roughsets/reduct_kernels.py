"""QuickReduct's inner loops.

A group of rows is tallied as its size, its decidable rows, and the sum of the squared sizes of its subblocks.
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
    open_rows: np.ndarray, members: Rows, n_blocks: int, n_subblocks: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Renumber the blocks and subblocks, tally them, and settle the rows of each block with one decision.

    Gives the rows still open, the tallies, the subblocks' sizes, and each block's new number.
    """
    block_of, subblock_of, decidable = members
    old_subblock_sizes, row_of_subblock = np.zeros(n_subblocks, np.int64), np.zeros(n_subblocks, np.int64)
    for row in open_rows:
        old_subblock_sizes[subblock_of[row]] += 1
        row_of_subblock[subblock_of[row]] = row

    new_block, new_subblock = np.full(n_blocks, SETTLED, np.int64), np.zeros(n_subblocks, np.int64)
    tallies, subblock_sizes = np.zeros((n_blocks, 3), np.int64), np.zeros(n_subblocks, np.int64)
    n_blocks = n_subblocks = 0
    for subblock, size in enumerate(old_subblock_sizes):
        if size:
            row = row_of_subblock[subblock]
            if new_block[block_of[row]] == SETTLED:
                new_block[block_of[row]] = n_blocks
                n_blocks += 1
            block = new_block[block_of[row]]
            tallies[block, 0] += size
            tallies[block, 1] += size * decidable[row]
            tallies[block, 2] += size * size
            new_subblock[subblock], subblock_sizes[n_subblocks] = n_subblocks, size
            n_subblocks += 1

    n_open = 0
    for row in open_rows:
        block = new_block[block_of[row]]
        if tallies[block, 0] ** 2 == tallies[block, 2]:
            block_of[row] = SETTLED
        else:
            block_of[row], subblock_of[row], open_rows[n_open] = block, new_subblock[subblock_of[row]], row
            n_open += 1
    return open_rows[:n_open], tallies[:n_blocks], subblock_sizes[:n_subblocks], new_block


@kernel
def rate_attributes(
    attributes: np.ndarray, columns: Columns, members: Rows, tallies: np.ndarray, subblock_sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that each attribute would add to the positive region, and the conflicts that it would end.

    Settled rows are dropped from `columns` on the way. The tallies are left as they were found.
    """
    starts, ends, rows, values = columns
    block_of, subblock_of, _ = members
    gains, discerned = np.zeros(len(attributes), np.int64), np.zeros(len(attributes), np.int64)
    cells, cell_subblock_sizes = np.zeros_like(tallies), np.zeros_like(subblock_sizes)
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
                    discerned[place] += tallies[block, 0] ** 2 - tallies[block, 2]
        ends[attribute] = end

        # The rows of each value leave their blocks for cells of their own.
        first = start
        while first < end:
            last = first + 1
            while last < end and values[last] == values[first]:
                last += 1
            _count(rows, first, last, members, tallies, subblock_sizes, -1)
            _count(rows, first, last, members, cells, cell_subblock_sizes, 1)
            for entry in range(first, last):
                block = block_of[rows[entry]]
                conflicts = cells[block, 0] ** 2 - cells[block, 2]
                gains[place] += 0 if conflicts else cells[block, 1]
                discerned[place] -= conflicts
                cells[block, 0] = cells[block, 1] = cells[block, 2] = 0
                cell_subblock_sizes[subblock_of[rows[entry]]] = 0
            first = last

        # What stays behind has the value that is not stored.
        for block in touched[:n_touched]:
            conflicts = tallies[block, 0] ** 2 - tallies[block, 2]
            gains[place] += 0 if conflicts else tallies[block, 1]
            discerned[place] -= conflicts
            is_touched[block] = False
        _count(rows, start, end, members, tallies, subblock_sizes, 1)
    return gains, discerned


@kernel
def _count(
    rows: np.ndarray,
    first: int,
    last: int,
    members: Rows,
    tallies: np.ndarray,
    subblocks: np.ndarray,
    step: int,
) -> None:
    block_of, subblock_of, decidable = members
    for entry in range(first, last):
        row = rows[entry]
        block, subblock = block_of[row], subblock_of[row]
        tallies[block, 0] += step
        tallies[block, 1] += step * decidable[row]
        tallies[block, 2] += 2 * step * subblocks[subblock] + 1
        subblocks[subblock] += step
