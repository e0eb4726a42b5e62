"""In a real browser: no correction is lost, and no post is labelled unseen."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect


def on_show(page):
    return page.locator(".current .why .text")


def test_confirming_never_replaces_a_correction_made_elsewhere(tab, visit):
    page, other = visit(tab, "review"), visit(tab, "review")
    text = on_show(page).text_content()
    assert on_show(other).text_content() != text
    # Held back, the page does not hear of the correction before Enter is pressed.
    page.route("**/api/state", lambda route: None)
    tab.label(text, "crime")
    page.keyboard.press("Enter")
    page.unroute("**/api/state")
    expect(page.locator("#notices")).to_contain_text("Its correction stands")

    tab.label(second := on_show(other).text_content(), "travel")
    expect(other.locator(".caution")).to_contain_text("travel")
    other.keyboard.press("Enter")
    expect(on_show(other)).not_to_have_text(second)
    assert tab.reviewed() == {text: "crime", second: "travel"}


def test_a_label_that_is_not_saved_says_so_and_keeps_its_post(tab, visit, listen, tmp_path):
    tab.post("add", name="mine")
    page = visit(tab, "review")
    text = on_show(page).text_content()
    with closing(sqlite3.connect(tmp_path / "review.db")) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        page.keyboard.type("12")
        expect(page.locator("#notices")).to_contain_text(re.compile("Nothing was saved.*is locked"))
    page.get_by_role("button", name="Close").click()
    listen.stop()
    page.keyboard.press("1")
    expect(page.locator("#notices")).to_contain_text("Nothing was saved. The server does not answer")
    expect(on_show(page)).to_have_text(text)
    assert tab.reviewed() == {}


def test_a_retraining_cut_short_by_a_restart_is_called_interrupted(tab, start, visit, listen, held_training):
    tab.label("هدف رائع", "sports")
    page = visit(tab, "topics")
    page.get_by_role("button", name="Retrain").click()
    expect(page.locator("#notices")).to_have_text("Retraining…")
    listen(start(), *listen.stop())
    expect(page.locator("#notices")).to_contain_text("Retraining was interrupted")
    expect(page.locator("#notices")).not_to_contain_text("Retrained")


@pytest.mark.parametrize("view", ["review", "timeline"])
def test_the_finder_keeps_its_text_when_a_retraining_ends(tab, visit, held_training, view):
    for number in range(10):
        tab.post("add", name=f"extra {number}")
    tab.label("هدف رائع", "sports")
    tab.post("retrain")
    page = visit(tab, view)
    if view == "timeline":
        page.locator(".post .text").first.click()
    text = page.locator(".why .text").text_content()
    page.keyboard.type("fex")
    held_training.set()
    expect(page.locator("#notices")).to_have_text("Retrained.")
    page.wait_for_load_state("networkidle")
    page.keyboard.type("tra 7")
    expect(page.get_by_label("Find a topic")).to_have_value("extra 7")
    with page.expect_response("**/api/label"):
        page.keyboard.press("Enter")
    assert tab.reviewed() == {text: "extra 7"}


def test_undo_takes_back_the_last_step_of_any_kind_and_shows_it(tab, visit):
    page = visit(tab, "review")
    first = on_show(page).text_content()
    page.keyboard.press("1")
    expect(on_show(page)).not_to_have_text(first)
    second = on_show(page).text_content()
    page.keyboard.type("sz")
    expect(page.locator("#notices")).to_contain_text("Undone: Skipped")
    expect(on_show(page)).to_have_text(second)
    page.keyboard.press("Shift+R")
    expect(page.locator("#notices")).to_have_text("Retrained.")
    page.keyboard.press("z")
    expect(page.locator("#notices")).to_contain_text("Undone: Retrained")
    assert list(tab.reviewed()) == [first]
    page.keyboard.press("z")
    expect(on_show(page)).to_have_text(first)
    assert tab.reviewed() == {}
    page.keyboard.press("Shift+Z")
    expect(page.locator(".tallies b").first).to_have_text("1")


def test_a_topic_key_acts_on_the_post_in_view(tab, visit):
    texts = [post["text"] for post in tab.posts()]
    page = visit(tab)
    page.locator(".post .text").first.click()
    expect(page.locator(".why")).to_be_visible()
    page.keyboard.type("j" * 15 + "1")
    expect(page.locator(".post.opened .badge.reviewed")).to_be_in_viewport()
    page.evaluate("() => scrollTo(0, 0)")
    page.keyboard.press("2")
    expect(page.locator(".post.opened")).to_be_in_viewport()
    assert tab.reviewed() == {texts[15]: tab.names()[0]}


def test_retweets_follow_a_correction(start, visit):
    (tab := start()).upload("posts.txt", "فاز الفريق\nRT @a: فاز الفريق\nسعر النفط".encode())
    page = visit(tab)
    page.locator(".post .text").first.click()
    page.locator(".choices").get_by_text("crime").click()
    expect(page.locator(".post .heading .topic")).to_have_text(["crime", "crime", "economy"])


def test_the_files_labels_can_replace_the_topics(start, visit):
    rows = "text,label\nمباراة دوري هدف,Sports\nصلاة قرآن دعاء,دين\nفنجان قهوة,قهوة\n"
    (tab := start()).upload("labelled.csv", rows.encode())
    tab.label("خبر عابر", "crime")
    page = visit(tab, "topics")
    page.get_by_role("button", name="Use the file's labels").click()
    expect(page.get_by_label("Learn from them alone")).to_be_checked()
    page.get_by_role("button", name="Use them").click()
    expect(page.locator(".topic-cards h2")).to_have_text(["Sports", "دين", "قهوة"])
    expect(page.locator(".tallies b").first).to_have_text("3")
    page.get_by_role("button", name="Bring them back").click()
    expect(page.locator(".topic-cards h2")).to_have_text(["Sports", "دين", "قهوة", "crime"])
