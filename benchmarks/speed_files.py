"""Time the reading of each kind of export at about ten times its usual size, and wide Excel output."""

import html
import json
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from timing import Bench, heading, posts, row, run_tables

READ = """
import sys
from ghirbal.files import open_table, write_table
from ghirbal.files.dates import read_dates
source = open_table(sys.argv[1])
if sys.argv[3:]:
    sys.exit(write_table(source.batches(), sys.argv[3]))
assert sum(read_dates(batch[source.date_column])[0].count() for batch in source.batches()) == int(sys.argv[2])
"""
ISO, UNIX, X_TIME = "2025-03-21T10:00:00", 1742551200, "Fri Mar 21 10:00:00 +0000 2025"
PAGE = 1_000

Posts = list[tuple[int, str]]


def records(shape: Callable[[int, str], Any], under: str | None = None) -> Callable[[Posts], str]:
    """JSON Lines or, with a key to put the records under, one document."""

    def written(posts: Posts) -> str:
        values = [shape(*post) for post in posts]
        return json.dumps({under: values}) if under else "\n".join(map(json.dumps, values))

    return written


def tweet(number: int, text: str) -> dict[str, Any]:
    return {"id_str": str(number), "full_text": text, "created_at": X_TIME, "user": {"screen_name": "nur"}}


def telegram_pages(posts: Posts) -> dict[str, str]:
    messages = [
        f'<div class="message default" id="message{number}"><div class="date" title="{ISO}"></div>'
        f'<div class="from_name">nur</div><div class="text">{html.escape(text)}</div></div>'
        for number, text in posts
    ]
    return {f"messages{at}.html": "".join(messages[at : at + PAGE]) for at in range(0, len(posts), PAGE)}


def feed(posts: Posts) -> str:
    items = (f"<item><title>{html.escape(text)}</title><pubDate>{ISO}</pubDate></item>" for _, text in posts)
    return f"<rss><channel>{''.join(items)}</channel></rss>"


def x_archive(posts: Posts) -> dict[str, str]:
    return {
        "data/tweets.js": "window.YTD.tweets.part0 = " + json.dumps([{"tweet": tweet(*one)} for one in posts])
    }


EXPORTS: dict[str, tuple[int, Callable[[Posts], str | dict[str, str]]]] = {
    "X API, JSON Lines": (200_000, records(tweet)),
    "X archive, zip": (200_000, x_archive),
    "Telegram, JSON": (
        200_000,
        records(lambda n, text: {"id": n, "date": ISO, "text": text, "text_entities": []}, "messages"),
    ),
    "Telegram, zip of HTML": (100_000, telegram_pages),
    "WhatsApp": (400_000, lambda posts: "".join(f"21/03/2025, 10:00 - nur: {text}\n" for _, text in posts)),
    "YouTube": (
        100_000,
        records(lambda n, text: {"id": n, "snippet": {"textOriginal": text, "publishedAt": ISO}}, "items"),
    ),
    "Messenger": (
        100_000,
        records(
            lambda n, text: {
                "sender_name": "nur",
                "timestamp_ms": UNIX * 1000,
                "content": text.encode().decode("latin-1"),
            },
            "messages",
        ),
    ),
    "TikTok": (50_000, records(lambda n, text: {"id": n, "desc": text, "createTime": UNIX})),
    "Bluesky": (
        100_000,
        records(lambda n, text: {"uri": str(n), "record": {"text": text, "createdAt": ISO}}),
    ),
    "Mastodon": (
        100_000,
        records(
            lambda n, text: {"created_at": ISO, "spoiler_text": "", "content": f"<p>{html.escape(text)}</p>"}
        ),
    ),
    "Reddit": (200_000, records(lambda n, text: {"subreddit": "arabs", "body": text, "created_utc": UNIX})),
    "Google Play": (100_000, records(lambda n, text: {"content": text, "at": ISO}, "reviews")),
    "RSS": (10_000, feed),
    "CSV, dates in Arabic": (
        1_000_000,
        lambda posts: (
            "date,text\n" + "".join(f"{n % 28 + 1} آذار 2025 3:{n % 60:02} م,نص قصير هنا\n" for n, _ in posts)
        ),
    ),
}


def save(content: str | dict[str, str], path: Path) -> None:
    if isinstance(content, str):
        path.write_text(content, encoding="utf-8")
        return
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in content.items():
            archive.writestr(name, part)


def exports(bench: Bench) -> None:
    heading("Export", "Posts", "Read, with dates", "Peak memory")
    texts = [" ".join(text.split()) or "نص" for text in posts(bench.data, 50_000)]
    for name, (count, make) in EXPORTS.items():
        save(make([(number, texts[number % len(texts)]) for number in range(count)]), bench.folder / "export")
        used = bench.run([sys.executable, "-c", READ, bench.folder / "export", str(count)])
        row(name, f"{count:,}", *used.cells)


def wide_output(bench: Bench) -> None:
    heading("2,000 columns by 5,000 rows", "Time", "Peak memory")
    names = ",".join(f"c{place}" for place in range(1, 2000))
    save(f"text,{names}\n" + f"نص قصير هنا{',x' * 1999}\n" * 5000, path := bench.folder / "wide.csv")
    for suffix in (".csv", ".xlsx"):
        row(suffix, *bench.run([sys.executable, "-c", READ, path, "", bench.folder / f"out{suffix}"]).cells)


if __name__ == "__main__":
    run_tables(__doc__, exports, wide_output)
