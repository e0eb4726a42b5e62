"""The page in a real browser."""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import ghirbal
from ghirbal.model.decisions import Calibration
from ghirbal.web.refusals import MESSAGES

MARKUP = '<img src=x onerror="window.hit=1"><b>هدف</b>'
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if (chromium := shutil.which("chromium")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, listen):
    """Open a tab's application. A script error, policy breach or outside request fails the test."""
    contexts, faults = [], []

    def visit(tab, view="", **settings):
        address = f"http://127.0.0.1:{listen(tab)}/"
        contexts.append(browser.new_context(**{"locale": "en-GB"} | settings))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: address not in request.url and faults.append(request.url))
        page.goto(f"{address}#{view}")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def choose_file(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").first.click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def test_open_search_explain_correct_and_download(start, visit, tweets):
    page = visit(start())
    choose_file(page, "tweets.csv", tweets)
    expect(page.locator(".post")).to_have_count(40)
    expect(page.locator(".bars button")).to_have_count(14)
    page.get_by_role("searchbox").fill("الاغنيه")
    expect(page.locator(".post mark")).to_have_text(["الأغنية"])
    page.locator(".post .text").click()
    expect(page.locator(".why .text .share").first).to_have_text("الأغنية")
    expect(page.locator(".why")).to_contain_text("Runner-up")
    page.locator(".choices").get_by_role("button", name="health").click()
    expect(page.locator(".post .heading")).to_contain_text("healthReviewed")
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.locator("[data-id='labels.csv']").click()
    assert download.value.suggested_filename == "tweets-labels.csv"
    assert Path(download.value.path()).read_text("utf-8").strip().endswith("health")


def test_review_by_keyboard_on_an_arabic_layout_with_a_second_tab(tab, visit):
    queue, topics = tab.post("queue", skipped=[]), tab.names()
    page, other = visit(tab, "review"), visit(tab, "review")
    for opened in (page, other):
        expect(opened.locator(".current .text")).to_have_text(queue[0]["text"])

    def press(key, code):
        page.locator("body").dispatch_event("keydown", {"key": key, "code": code})

    page.keyboard.press("Enter")
    press("س", "KeyS")
    press("٢", "Digit2")
    press("٣", "Digit3")
    press("ئ", "KeyZ")
    expect(page.locator("#toast")).to_have_text("Undone.")
    expect(page.locator(".current .text")).to_have_text(queue[3]["text"])
    assert tab.reviewed() == {queue[0]["text"]: queue[0]["topic"], queue[2]["text"]: topics[1]}

    expect(other.locator(".tallies b").first).to_have_text("2")
    expect(other.locator(".current .text")).to_have_text(queue[0]["text"])
    page.keyboard.press("Shift+R")
    expect(page.locator("#toast")).to_have_text("Retrained.")
    expect(page.locator(".quality")).to_contain_text("Too few labels")


def test_search_and_many_topics_by_keyboard_alone(tab, visit):
    for number in range(10):
        tab.post("topic", name=f"extra {number}")
    page = visit(tab)
    expect(page.locator(".post")).to_have_count(40)
    page.keyboard.type("/https://example.com/news/102")
    expect(page.locator(".post")).to_have_count(1)
    page.keyboard.type("\n\n")
    expect(page.locator(".why")).to_be_visible()
    page.keyboard.type("fextra 9\n")
    expect(page.locator(".post .heading")).to_contain_text("extra 9Reviewed")


def test_markup_is_shown_as_text(start, visit):
    page = visit(start())
    choose_file(page, f"{MARKUP}.txt", f"😀 {MARKUP}".encode())
    expect(page.locator(".post .text")).to_have_text(f"😀 {MARKUP}")
    expect(page.locator(".file-name")).to_contain_text("b>.txt")
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".current .text")).to_have_text(f"😀 {MARKUP}")
    expect(page.locator(".current .text .share").last).to_have_text("b")
    page.keyboard.press("n")
    page.get_by_label("Topic name").fill(MARKUP)
    page.keyboard.press("Enter")
    page.locator(".choices").get_by_text(MARKUP).click()
    expect(page.locator(".tallies b").first).to_have_text("1")
    for view in ("Topics", "Timeline"):
        page.get_by_role("link", name=view).click()
        expect(page.locator("main .topic", has_text=MARKUP).first).to_be_visible()
        assert page.evaluate("() => [window.hit, document.querySelector('[src=x], .text b')]") == [None, None]


def test_mentions_and_links_run_left_to_right(start, visit):
    page, text = visit(start()), "@fan_1 هدف رائع https://example.com/goal/"
    choose_file(page, "posts.txt", text.encode())
    expect(page.locator(".post .text")).to_have_text(text)
    expect(page.locator(".post .text bdi[dir=ltr]")).to_have_text(["@fan_1", "https://example.com/goal/"])


def test_keywords_and_renaming(tab, visit):
    page = visit(tab, "topics")
    page.get_by_role("button", name="Start from keywords").click()
    for place, value in enumerate(["ball", "مباراة دوري", "money", "أسعار بنك"]):
        page.locator("dialog input").nth(place).fill(value)
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator(".topic-cards h2")).to_have_text(["ball", "money"])
    page.get_by_role("button", name="Rename").first.click()
    page.get_by_label("Topic name").fill("money")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("already")
    page.get_by_label("Topic name").fill("games")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Try a text").click()
    page.get_by_role("textbox").fill("مباراة الليلة")
    expect(page.locator(".why .topic")).to_have_text(["games", "money"])


def test_arabic_on_a_phone(tab, visit, model):
    page = visit(tab, locale="ar-JO", viewport={"width": 360, "height": 740}, color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    for view, ready in [("timeline", ".post"), ("review", ".why"), ("topics", ".topic-cards li")]:
        page.locator(f"[href='#{view}']").click()
        expect(page.locator(ready).first).to_be_visible()
        expect(page.locator("main")).to_contain_text(model.arabic_names["sports"])
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    page.set_viewport_size({"width": 360, "height": 560})
    page.locator("[href='#review']").click()
    expect(page.get_by_role("button", name="تأكيد")).to_be_in_viewport()
    shape = "const keys = (o) => Object.entries(o).map(([k, v]) => [k, typeof v == 'object' && keys(v)])"
    load = f"async (name) => {{ {shape}; return keys((await import(`/page/words-${{name}}.js`)).default) }}"
    assert page.evaluate(load, "ar") == page.evaluate(load, "en")
    page.get_by_role("button", name="English").click()
    expect(page.locator("html")).to_have_attribute("dir", "ltr")


def test_refusals_reach_the_arabic_page_in_arabic(start, visit, tmp_path):
    page = visit(start(database=tmp_path / "missing" / "review.db"), "topics", locale="ar-JO")
    page.get_by_role("button", name="إضافة موضوع").click()
    for name, message in [("Sports", "^يوجد موضوع باسم «.Sports.»"), ("mine", "لم يُحفظ شيء.*\\s.*review.db")]:
        page.locator("dialog input").fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text(re.compile(message))
    reasons = page.evaluate("async () => Object.keys((await import('/page/words-ar.js')).refusals)")
    assert reasons == list(MESSAGES)


@pytest.mark.parametrize(("offset", "figures"), [(0, 2), (50, 1)])
def test_a_more_probable_runner_up_is_told_as_a_close_call(start, visit, offset, figures):
    model = ghirbal.train(["مباراة دوري", "أسعار بنك"], ["ball", "money"])
    page = visit(
        start(replace(model, calibration=Calibration(1.0, np.array([0.0, offset]), np.zeros((0, 2)), 0.9))),
        "try",
    )
    page.get_by_role("textbox").fill("مباراة الليلة")
    expect(page.locator(".why .topic")).to_have_text(["ball", "money"])
    expect(page.locator(".why .figure")).to_have_count(figures)
    expect(page.get_by_text("A close call")).to_have_count(2 - figures)


def test_the_page_asks_for_the_token_and_takes_a_dropped_file(start, visit):
    page = visit(start(token="secret"))
    page.locator("dialog input").fill("secret")
    page.keyboard.press("Enter")
    expect(page.locator(".welcome")).to_be_visible()
    drop = "() => { const d = new DataTransfer(); d.items.add(new File(['هدف رائع'], 'a.txt')); return d }"
    page.locator("main").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(drop)})
    expect(page.locator(".post .text")).to_have_text(["هدف رائع"])
