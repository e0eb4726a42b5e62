"""Time `ghirbal serve` on loopback, under a bounded load from `wrk` in a second process.

    python benchmarks/speed_service.py DATA [--seconds 10] [--model FILE]

DATA holds unlabelled.txt.gz. Requests cycle through 100,000 different texts, which are also the open file.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import httpx2
import polars as pl
from shared_sets import read_unlabelled

POSTS = 100_000
CORRECTIONS = 200

WRK_SCRIPT = """
local requests, sent = {}, 0
function init(args)
  for body in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  sent = sent % #requests + 1
  return requests[sent]
end
function done(summary, latency)
  local e = summary.errors
  print(summary.requests / summary.duration * 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
        latency.max / 1e3, e.connect + e.read + e.write + e.status + e.timeout)
end
"""


@contextmanager
def server(folder: Path, model: Path | None) -> Iterator[httpx2.Client]:
    command = [sys.executable, "-m", "ghirbal", "serve", "--port", "0"]
    command += ["--model", str(model.resolve())] if model else []
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            said = ""
            for line in process.stderr or ():
                said += line
                if address := re.search(r"http://127\.0\.0\.1:\d+", line):
                    yield httpx2.Client(base_url=address[0], trust_env=False, timeout=120)
                    return
            sys.exit(said)
        finally:
            process.terminate()


def write_bodies(folder: Path, texts: list[str], size: int) -> Path:
    batches = (texts[first : first + size] for first in range(0, len(texts), size))
    path = folder / f"{size}.jsonl"
    path.write_text("\n".join(json.dumps({"texts": batch}, ensure_ascii=False) for batch in batches), "utf-8")
    return path


def load(name: str, http: httpx2.Client, bodies: Path, connections: int, seconds: int) -> None:
    script = bodies.with_name("post.lua")
    script.write_text(WRK_SCRIPT)
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", "-s", str(script)]
    output = subprocess.check_output([*command, str(http.base_url.join("/predict")), "--", str(bodies)])
    rate, median, p99, longest, errors = map(float, output.splitlines()[-1].split())
    print(
        f"{name:<44}{rate * int(bodies.stem):>9,.0f} texts/s   median {median:.1f} ms   "
        f"p99 {p99:.1f} ms   longest {longest:.0f} ms   errors {errors:.0f}"
    )


def timed(name: str, call: Callable[[], Any], repeats: int = 9) -> None:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append((time.perf_counter() - started) * 1e3)
    print(
        f"{name:<44}{statistics.median(times):>9,.0f} ms"
        + f"        longest {max(times):,.0f} ms" * (repeats > 1)
    )


def time_page(http: httpx2.Client, texts: list[str]) -> Callable[[], None]:
    """Time the page's calls. Leaves corrections in place, and gives the call that retrains on them."""

    def get(path: str, **query: Any) -> httpx2.Response:
        return http.get(f"/api/{path}", params=query).raise_for_status()

    def post(path: str, **body: Any) -> Any:
        return http.post(f"/api/{path}", json=body).raise_for_status().json()

    def review_one() -> None:
        first = post("queue", skipped=[])[0]
        why = post("why", text=first["text"])
        # Every third answer goes to the runner-up, so that there is something to learn.
        topic = why["predicted" if first["row"] % 3 else "runner_up"] or topics[0]
        post("label", text=first["text"], topic=topic)

    def retrain() -> None:
        post("retrain")
        while (state := get("state").json())["retraining"]:
            time.sleep(0.1)
        if state["retraining_error"]:
            raise RuntimeError(state["retraining_error"])

    dates = [datetime(2025, 1, 1) + timedelta(minutes=row) for row in range(len(texts))]
    content = pl.DataFrame({"date": dates, "text": texts}).write_csv().encode()
    topics = [topic["key"] for topic in get("state").json()["topics"]]
    upload = http.build_request("POST", "/api/file?name=posts.csv", content=content)
    timed(f"Open {len(texts):,} posts", lambda: http.send(upload).raise_for_status(), 1)
    timed("List all posts", lambda: get("posts"))
    timed("List one topic", lambda: get("posts", topic=topics[0]))
    timed("Search two words", lambda: get("posts", query="وزير الخارجية"))
    timed("Review a post (queue, why and save)", review_one, CORRECTIONS)
    timed(f"First retraining on {CORRECTIONS} corrections", retrain, 1)
    timed("Later retraining", retrain, 1)
    for extension in ("csv", "xlsx"):
        timed(f"Download the sorted {extension}", lambda: get(f"download/sorted.{extension}"), 1)  # noqa: B023
    return retrain


@contextmanager
def repeating(action: Callable[[], None]) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        while not stop.is_set():
            action()

    (thread := threading.Thread(target=repeat)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=int, default=10, help="the length of each load")
    parser.add_argument("--model", type=Path, help="instead of the built-in topics")
    options = parser.parse_args()
    texts = read_unlabelled(options.data)[:POSTS]

    with tempfile.TemporaryDirectory() as folder, server(Path(folder), options.model) as http:
        singles, thousands = (write_bodies(Path(folder), texts, size) for size in (1, 1000))
        http.get("/health").raise_for_status()
        load("One text a request, 16 connections", http, singles, 16, options.seconds)
        print("    target: 2,000 texts/s, p99 under 25 ms")
        load("1,000 texts a request, 1 connection", http, thousands, 1, options.seconds)
        load("1,000 texts a request, 4 connections", http, thousands, 4, options.seconds)
        print("    target: 100,000 texts/s")
        with repeating(time_page(http, texts)):
            load("One text, 16 connections, while retraining", http, singles, 16, options.seconds)


if __name__ == "__main__":
    main()
