"""Time `ghirbal serve` on loopback: the service under a load from `wrk`, and the page's calls."""

import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import httpx2
from timing import GHIRBAL, QUERY, Bench, dated_posts, duration, heading, rate, row, run_tables

FEW_POSTS, POSTS = 1_000, 100_000
CORRECTIONS = 200
LOAD_SECONDS = 3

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
  print(summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e6,
        e.connect + e.read + e.write + e.status + e.timeout)
end
"""


@contextmanager
def server(folder: Path, *options: str) -> Iterator[httpx2.Client]:
    command = [*GHIRBAL, "serve", "--port", "0", *options]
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


def load(name: str, http: httpx2.Client, bodies: Path, connections: int) -> None:
    script = bodies.with_name("post.lua")
    script.write_text(WRK_SCRIPT, "utf-8")
    command = ["wrk", "-t1", f"-c{connections}", f"-d{LOAD_SECONDS}s", "--timeout=30s", "-s", str(script)]
    output = subprocess.check_output([*command, str(http.base_url.join("/predict")), "--", str(bodies)])
    requests, p99, errors = map(float, output.splitlines()[-1].split())
    if errors:
        sys.exit(f"{errors:.0f} requests failed.")
    row(name, rate(requests * int(bodies.stem), 1), duration(p99))


class Page:
    """The calls that the page makes."""

    def __init__(self, http: httpx2.Client) -> None:
        self.http = http

    def get(self, path: str, **query: Any) -> httpx2.Response:
        return self.http.get(f"/api/{path}", params=query).raise_for_status()

    def post(self, path: str, **body: Any) -> httpx2.Response:
        return self.http.post(f"/api/{path}", json=body).raise_for_status()

    def open(self, content: bytes) -> None:
        self.http.post(
            "/api/file", content=b'[["posts.csv", %d]]\n' % len(content) + content
        ).raise_for_status()

    def review_one(self) -> None:
        first = self.get("post", row=self.get("queue").json()["posts"][0]["row"]).json()
        # Every third answer goes to the runner-up, so that there is something to learn.
        topic = first["why"]["explained" if first["row"] % 3 else "runner_up"]
        self.post("label", text=first["text"], topics=[topic or "sports"])

    def train(self, path: str = "retrain") -> None:
        self.post(path)
        while (state := self.get("state").json())["training"] == "running":
            time.sleep(0.05)
        if state["training"]:
            raise RuntimeError(state["failure"])


def time_page(bench: Bench, page: Page, count: int) -> dict[str, float]:
    content = dated_posts(bench.data, count).write_csv().encode()
    return {
        "Open the file": bench.seconds(lambda: page.open(content)),
        "Find the stories": bench.seconds(lambda: page.get("stories", limit=20)),
        "Search for two words": bench.seconds(lambda: page.get("posts", query="وزير الخارجية")),
        "Find by meaning": bench.seconds(lambda: page.get("posts", query=QUERY, meaning=True)),
        "Estimate the shares": bench.seconds(lambda: page.get("shares")),
        "Review one post": replace(bench, repeats=CORRECTIONS).median_seconds(page.review_one),
        f"Retrain on {CORRECTIONS} corrections": bench.seconds(page.train),
        "Download as Excel": bench.seconds(lambda: page.get("download/sorted.xlsx")),
        "Discover topics": bench.seconds(lambda: page.train("discover")),
    }


def page(bench: Bench) -> None:
    columns = []
    # The first round compiles. Each has a new server, so a figure includes loading what it needs.
    for count in (FEW_POSTS, FEW_POSTS, POSTS):
        with tempfile.TemporaryDirectory() as folder, server(Path(folder)) as http:
            columns.append(time_page(bench, Page(http), count))
    heading("The page", f"{FEW_POSTS:,} posts", f"{POSTS:,} posts")
    for name in columns[0]:
        row(name, *(duration(column[name]) for column in columns[1:]))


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


def service(bench: Bench) -> None:
    posts = dated_posts(bench.data, POSTS)
    with tempfile.TemporaryDirectory() as folder, server(Path(folder)) as http:
        singles, thousands = (write_bodies(Path(folder), posts["text"].to_list(), size) for size in (1, 1000))
        http.post("/predict", json={"texts": posts["text"][:1000].to_list()}).raise_for_status()
        heading("Requests", "Texts/s", "p99")
        load("1,000 texts each, one connection", http, thousands, 1)
        load("One text each, 16 connections", http, singles, 16)
        (reviewer := Page(http)).open(posts.write_csv().encode())
        for _ in range(CORRECTIONS):
            reviewer.review_one()
        with repeating(reviewer.train):
            load("The same, during a retrain", http, singles, 16)


if __name__ == "__main__":
    run_tables(__doc__, page, service)
