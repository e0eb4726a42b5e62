"""In a real browser: every part of the screen, and every download, describes the same posts."""

import re
from datetime import datetime, timedelta

import polars as pl
import pytest
from playwright.sync_api import expect

import ghirbal


def open_dated(tab, texts, dates):
    tab.upload(
        "posts.csv", pl.DataFrame({"date": dates, "text": texts}).write_csv().encode()
    ).raise_for_status()
    return tab


@pytest.fixture
def drifting(start, labelled):
    """Football for 300 days and then other things, a stray date, and a post with none."""
    sports = [text for text, label in labelled.items() if label == "sports"]
    texts = [sports[day % len(sports)] for day in range(300)] + list(labelled) * 2
    days = [datetime(2023, 1, 1) + timedelta(days=day) for day in range(len(texts))]
    return open_dated(start(), [*texts, "خبر قديم", "خبر بلا تاريخ"], [*days, datetime(2009, 5, 1), None])


def report(page):
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.locator("[data-id='report.html']").click()
    page.keyboard.press("Escape")
    (shown := page.context.new_page()).set_content(download.value.path().read_text("utf-8"))
    text = shown.locator("body").inner_text()
    shown.close()
    return text


def largest_share(page):
    panel = page.locator(".share-panels li", has_text="sports")
    return panel.locator(".reading b").text_content()


def test_the_shares_and_the_report_cover_what_is_selected(drifting, visit):
    page = visit(drifting)
    total = drifting.get("posts")["total"]
    page.get_by_label("Period").select_option("day")
    expect(page.locator(".bars button")).to_have_count(total - 2)
    page.get_by_role("button", name="Estimated shares").click()
    expect(page.locator(".chart-notes")).to_contain_text(f"Shares of {total} posts")
    assert re.search(rf"sports\s+{largest_share(page)}", report(page))

    page.get_by_role("button", name="Counts").click()
    page.get_by_label("Period").select_option("month")
    page.get_by_role("button", name=re.compile("^Jan 2023")).click()
    page.get_by_role("button", name="Estimated shares").click()
    expect(page.locator(".chart-notes")).to_contain_text("Shares of 31 posts")
    text = report(page)
    assert f"31 of its {total} posts: Jan 2023" in text
    assert re.search(rf"sports\s+{largest_share(page)}", text)

    page.get_by_role("button", name="Clear all").click()
    expect(page.get_by_label("Period")).to_have_value("")
    page.get_by_role("searchbox").fill("مباراة")
    found = drifting.get("posts", query="مباراة")["total"]
    expect(page.locator(".chart-notes")).to_contain_text(f"Shares of {found} posts")
    text = report(page)
    assert f'{found} of its {total} posts: those with "مباراة"' in text
    assert "all the posts" not in text


def test_all_dates_hide_no_post_and_reversed_dates_say_so(drifting, visit):
    page = visit(drifting)
    count = page.locator(".summary h2").filter(has_text="Posts").text_content()
    page.get_by_role("button", name="Show all dates").click()
    expect(page.get_by_label("From", exact=True)).to_have_value("2009-05-01")
    expect(page.locator(".summary h2")).to_have_text(count)
    page.get_by_label("From", exact=True).fill("2024-01-01")
    page.get_by_label("To", exact=True).fill("2023-01-01")
    expect(page.get_by_role("alert")).to_contain_text('"From" is later than "To"')


def test_the_search_box_takes_the_query_language(start, visit):
    texts = ["كرة القدم في برشلونة", "كرة القدم في مصر", "القدم والكرة", "سعر النفط"]
    (tab := start()).upload("posts.txt", "\n".join(texts).encode())
    page = visit(tab)
    page.get_by_role("searchbox").fill('("كرة القدم" -برشلونة')
    expect(page.get_by_role("alert")).to_contain_text("bracket")
    page.keyboard.type(") OR نفط")
    expect(page.locator(".post .text")).to_have_text([texts[1], texts[3]])


def test_a_new_topic_takes_the_posts_on_show(start, visit, labelled):
    days = [datetime(2025, 3, 1 + row % 2) for row in range(len(labelled))]
    tab = open_dated(start(), list(labelled), days)
    page = visit(tab)
    page.get_by_role("searchbox").fill("في")
    page.locator("[data-id='topic sports']").click()
    page.get_by_label("From", exact=True).fill("2025-03-02")
    expect(page.locator(".chip")).to_have_count(3)
    shown = page.locator(".post .text").all_text_contents()
    page.get_by_role("button", name="Make this a topic").click()
    expect(page.locator("dialog")).to_contain_text(f"selected posts ({len(shown)})")
    page.get_by_label("Topic name").fill("mine")
    page.keyboard.press("Enter")
    expect(page.locator(".chip")).to_have_text(["mine✕"])
    expect(page.locator(".post .topic").first).to_have_text("mine")
    taken = page.locator(".post .text").all_text_contents()
    assert len(set(taken) ^ set(shown)) <= len(shown) / 2


def test_the_panels_keep_a_small_topic_that_rose_and_answer_a_tap(start, visit):
    steady = [f"كلمة{letter}{letter}" for letter in "ابتثجحخدذرزسشصض"]
    model = ghirbal.train([*steady, "قهوة فنجان"], [*steady, "coffee"])
    rows = [(word, month) for month in range(1, 7) for word in steady for _ in range(20)]
    rows += [("قهوة فنجان", 6)] * 100
    texts = [f"{word} {word} {row}" for row, (word, _) in enumerate(rows)]
    tab = open_dated(start(model), texts, [datetime(2025, month, 1) for _, month in rows])
    page = visit(tab, viewport={"width": 390, "height": 740}, has_touch=True, is_mobile=True)
    page.get_by_role("button", name="Estimated shares").tap()
    panel = page.locator(".share-panels li").first
    expect(panel.locator("h3")).to_have_text("coffeeRose")
    expect(panel.locator(".dates span").last).to_be_visible()
    box = panel.locator("svg").bounding_box()
    panel.locator("svg").tap(position={"x": box["width"] - 3, "y": 10})
    expect(panel.locator(".reading")).to_contain_text("Jun 2025")
