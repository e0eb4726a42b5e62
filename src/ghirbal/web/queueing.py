"""Give each tab the next posts to review, and no two tabs the same one."""

import threading
import time
from typing import Any

from ghirbal.web.snapshot import Snapshot

QUEUE_LENGTH = 5
# After this, a tab is taken to be closed.
SECONDS_TO_HOLD_A_POST = 900


class Queues:
    def __init__(self) -> None:
        self._on_show: dict[str, tuple[str, float]] = {}
        """Each tab's post, and until when it is held."""
        self._lock = threading.RLock()

    def held_by_others(self, tab: str) -> set[str]:
        with self._lock:
            self._on_show = {one: held for one, held in self._on_show.items() if held[1] > time.monotonic()}
            return {text for one, (text, _) in self._on_show.items() if one != tab}

    def next_posts(self, now: Snapshot, tab: str, current: int | None) -> dict[str, Any]:
        """The tab keeps its `current` post at the head, whatever has happened to the order."""
        timeline, skipped = now.require_timeline(), now.review.skipped.get(tab, ())
        posts, queue = timeline.posts, timeline.sorting.queue
        done = timeline.reviewed | posts.copies_of(skipped) if skipped else timeline.reviewed.copy()
        rows = [] if current is None or current >= len(posts) else [current]
        done[posts.originals[rows]] = True
        with self._lock:
            others = self.held_by_others(tab)
            turn = len(now.review.labels) + len(skipped) + len(rows)
            free = queue.without(done | posts.copies_of(others) if others else done, turn, QUEUE_LENGTH)
            # The very last posts are offered even so, since the tab that held one may be gone.
            rows += (free or queue.without(done, turn, QUEUE_LENGTH)).rows.tolist()
            if rows:
                self._on_show[tab] = posts.identities[rows[0]], time.monotonic() + SECONDS_TO_HOLD_A_POST
        return {"posts": [timeline.describe(row) for row in rows[:QUEUE_LENGTH]], "skipped": len(skipped)}
