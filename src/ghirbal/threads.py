"""Share compiled work among the processor's cores."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from ghirbal.errors import InputError
from ghirbal.messages import say

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread needs the GIL between kernels, so more than this only queue for it.
MOST_THREADS = 8


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_THREADS)


def map_in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> list[Result]:
    """`list(map(function, items))`. Each thread draws its next item itself, so few are held at once."""
    if threads is not None and threads < 1:
        raise InputError(say("running.too_few_threads", threads=threads))
    items = iter(items)
    firsts = list(islice(items, 2))
    count = 1 if len(firsts) < 2 else threads or usable_cores()
    if count == 1:
        return list(map(function, chain(firsts, items)))

    numbered = enumerate(chain(firsts, items))
    results: dict[int, Result] = {}
    drawing, stopped = threading.Lock(), threading.Event()

    def work() -> None:
        try:
            while not stopped.is_set():
                with drawing:
                    drawn = next(numbered, None)
                if drawn is None:
                    return
                results[drawn[0]] = function(drawn[1])
        finally:
            stopped.set()

    with ThreadPoolExecutor(count - 1) as pool:
        others = [pool.submit(work) for _ in range(count - 1)]
        work()
        for other in others:
            other.result()
    return [results[number] for number in range(len(results))]
