"""The page's main paths in a real browser."""

import re
from pathlib import Path

import polars as pl
from playwright.sync_api import expect

import ghirbal
from ghirbal.files import open_table
from ghirbal.messages import templates
from ghirbal.web.app import PAGE

MARKUP = '<img src=x onerror="window.hit=1"><b>هدف</b>'


def choose_file(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").first.click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def open_timeline(page, name, content):
    choose_file(page, name, content)
    expect(page.locator(".source")).to_contain_text(name)
    page.get_by_role("link", name="Timeline").click()


def drop(page, files):
    gather = """(files) => {
      const dropped = new DataTransfer();
      for (const [name, text] of Object.entries(files)) dropped.items.add(new File([text], name));
      return dropped;
    }"""
    page.locator("main").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(gather, files)})


def test_open_search_explain_correct_and_download(start, visit, tweets):
    page = visit(start())
    open_timeline(page, "tweets.2025.03.csv", tweets)
    expect(page.locator(".post")).to_have_count(40)
    page.get_by_label("Period").select_option("day")
    expect(page.locator(".bars button")).to_have_count(14)
    page.get_by_role("searchbox").fill("الاغنيه")
    expect(page.locator(".post mark")).to_have_text(["الأغنية"])
    page.locator(".post .text").click()
    expect(page.locator(".why .text .share").first).to_have_text("الأغنية")
    expect(page.locator(".why")).to_contain_text("Runner-up")
    page.locator(".choices").get_by_role("button", name="health").click()
    expect(page.locator(".post .heading")).to_contain_text("healthReviewed")
    page.get_by_role("button", name="Download").first.click()
    with page.expect_download() as download:
        page.locator("[data-id='labels.csv']").click()
    assert download.value.suggested_filename == "tweets.2025.03-labels.csv"
    assert Path(download.value.path()).read_text("utf-8").strip().endswith("health,true")


def test_review_by_keyboard_on_an_arabic_layout(tab, visit):
    queue, topics = tab.queue(), tab.names()
    # A tab holds the post that it has on show, so this one moves off the head of the queue.
    tab.get("queue", current=tab.posts(status="sure")[0]["row"])
    page = visit(tab, "review")
    expect(page.locator(".current .text")).to_have_text(queue[0]["text"])

    def press(key, code):
        page.locator("body").dispatch_event("keydown", {"key": key, "code": code})

    page.keyboard.press("Enter")
    press("س", "KeyS")
    press("٢", "Digit2")
    press("٣", "Digit3")
    press("ئ", "KeyZ")
    expect(page.locator("#notices")).to_contain_text("Undone")
    expect(page.locator(".current .text")).to_have_text(queue[3]["text"])
    press("ء", "KeyX")
    expect(page.locator(".tallies b").first).to_have_text("3")
    first = "|".join(queue[0]["topics"])
    assert tab.reviewed() == {queue[0]["text"]: first, queue[2]["text"]: topics[1], queue[3]["text"]: ""}
    page.keyboard.press("Shift+R")
    expect(page.locator("#notices")).to_have_text("Retrained.")
    expect(page.locator(".quality")).to_contain_text("Too few labels")


def test_search_and_many_topics_by_keyboard_alone(tab, visit):
    for number in range(10):
        tab.post("add", name=f"extra {number}")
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
    choose_file(page, f"{MARKUP.replace('/', '')}.txt", f"😀 {MARKUP}".encode())
    expect(page.locator(".post .text")).to_have_text(f"😀 {MARKUP}")
    expect(page.locator(".source")).to_contain_text("b>.txt")
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".current .text")).to_have_text(f"😀 {MARKUP}")
    expect(page.locator(".current .text .share").first).to_have_text("😀")
    page.keyboard.press("n")
    page.get_by_label("Topic name").fill(MARKUP)
    page.keyboard.press("Enter")
    page.locator(".choices").get_by_text(MARKUP).click()
    expect(page.locator(".tallies b").first).to_have_text("1")
    for view in ("Topics", "Timeline"):
        page.get_by_role("link", name=view).click()
        expect(page.locator("main .topic", has_text=MARKUP).first).to_be_visible()
        assert page.evaluate("() => [window.hit, document.querySelector('[src=x], .text b')]") == [None, None]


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
    expect(page.locator(".why .topic").first).to_have_text("games")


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
    page.get_by_role("button", name="English").click()
    expect(page.locator("html")).to_have_attribute("dir", "ltr")


def test_messages_are_wholly_in_the_pages_language(start, visit, tmp_path):
    page = visit(start(database=tmp_path / "missing" / "review.db"), "topics", locale="ar-JO")
    page.get_by_role("button", name="إضافة موضوع").click()
    for name, message in [("Sports", "^يوجد موضوع باسم «.Sports.»"), ("mine", "^لم يُحفظ شيء[^a-z]*$")]:
        page.locator("dialog input").fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text(re.compile(message))


def test_the_page_and_its_catalogue_have_the_same_words():
    code = "".join(path.read_text("utf-8") for path in PAGE.glob("*.js"))
    named = set(re.findall(r'(?<![\w/.])(?:words\.|say\(\s*")(\w+)', code))
    assert named <= templates("page").keys()
    families = tuple(re.findall(r"`(\w+_)\$", code))
    others = [kind for kind in templates("page") if kind not in named and not kind.startswith(families)]
    assert [kind for kind in others if f'"{kind}"' not in code] == []


def test_the_columns_are_shown_and_can_be_changed(start, visit):
    page = visit(start())
    rows = "text,reply,date\nفاز المنتخب في المباراة أمس,شكرا,2025-03-01 10:00+03:00\nارتفع سعر النفط,حسنا,\n"
    open_timeline(page, "posts.csv", rows.encode())
    expect(page.locator(".source")).to_contain_text("Text: textDate: date")
    expect(page.locator(".chart-notes")).to_have_text(re.compile(r"in .\+03:00.*no date: 1"))
    page.get_by_role("button", name="Change").click()
    page.locator("[name=text]").select_option("reply")
    page.locator("[name=date]").select_option("")
    page.locator("[name=label]").select_option("")
    page.get_by_role("button", name="Read again").click()
    expect(page.locator(".post .text")).to_have_text(["شكرا", "حسنا"])
    expect(page.locator(".chart-notes")).to_have_text("This file has no dates.")

    choose_file(page, "other.csv", "text\nهدف رائع\n".encode("utf-16-le") + bytes(9))
    expect(page.locator("dialog [role=alert]")).to_contain_text("other.csv")
    expect(page.locator("dialog [name=encoding]")).to_be_visible()
    drop(page, {"a.txt": "هدف رائع"})
    expect(page.locator(".post .text")).to_have_text(["هدف رائع"])
    expect(page.locator("dialog")).to_have_count(0)


def test_several_files_and_a_folder_open_as_one_table(start, visit, tmp_path):
    pages = {f"day{day}.csv": f"text\nخبر اليوم {day}\n" for day in (1, 2, 3)}
    page = visit(start())
    expect(page.locator(".welcome")).to_be_visible()
    (photos := tmp_path / "export" / "photos").mkdir(parents=True)
    (photos / "one.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100_000))
    for name, content in list(pages.items())[:2]:
        (photos.parent / name).write_text(content, "utf-8")
    # Only the browser's own drop has entries, and with them folders.
    dropped = {"items": [], "files": [str(photos.parent)], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": dropped})
    expect(page.locator(".post")).to_have_count(2)
    drop(page, pages)
    expect(page.locator(".post")).to_have_count(3)


def test_a_dated_file_opens_on_its_stories_and_one_becomes_a_topic(start, visit):
    export = Path(__file__).parents[2] / "examples/export.csv"
    source = open_table(export)
    table = source.read()
    roles = source.text_column, source.date_column, source.source_column
    first, *others = ghirbal.stories(*(name and table[name] for name in roles))
    page = visit(start())
    choose_file(page, "export.csv", export.read_bytes())
    expect(page.locator(".story .headline").first).to_have_text(first.headline)
    expect(page.locator(".story")).to_have_count(len(others) + 1)
    page.locator(".story .headline").first.click()
    expect(page.locator(".summary h2")).to_contain_text(str(first.posts))
    assert set(page.locator(".post .text").all_text_contents()) == set(table[roles[0]][first.rows])
    page.go_back()
    expect(page.locator(".story .headline").first).to_be_focused()
    page.get_by_role("button", name="Make this a topic").first.click()
    page.get_by_label("Topic name").fill("mine")
    page.keyboard.press("Enter")
    expect(page.locator(".story .topic").first).to_have_text("mine")


def test_from_a_dump_to_named_topics_and_their_trend(start, visit):
    page = visit(tab := start())
    open_timeline(page, "export.csv", (Path(__file__).parents[2] / "examples/export.csv").read_bytes())
    page.get_by_role("button", name="Discover topics").click()
    page.locator("dialog").get_by_role("button", name="Discover topics").click()
    expect(page.locator("#notices")).to_contain_text("Retrained.")
    found = tab.names()
    page.get_by_role("link", name="Topics").click()
    page.get_by_role("button", name="Merge").first.click()
    page.locator("dialog").get_by_role("button", name="Merge").click()
    expect(page.locator(".topic-cards h2")).to_have_text(found[1:])
    page.get_by_role("button", name="Remove").last.click()
    page.locator("dialog").get_by_role("button", name="Remove").click()
    expect(page.locator(".topic-cards h2")).to_have_text(found[1:-1])
    other = visit(tab, "topics")
    other.locator(".history li", has_text="Merged").get_by_role("button").click()
    expect(page.locator(".topic-cards h2")).to_have_text(found[:-1])

    page.get_by_role("link", name="Timeline").click()
    page.get_by_role("button", name="Estimated shares").click()
    page.get_by_label("Period").select_option("month")
    page.locator(".topic-list").get_by_text(found[0]).click()
    expect(page.locator(".share-panels li")).to_have_text([re.compile(r"\d%.* to ")])
    expect(page.locator(".share-panels polygon")).to_have_count(1)
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.locator("[data-id='filtered.csv']").click()
    assert set(pl.read_csv(download.value.path())["predicted"]) == {found[0]}
    with page.expect_download() as download:
        page.locator("[data-id='report.html']").click()
    assert found[0] in Path(download.value.path()).read_text("utf-8")


def test_a_search_by_meaning_becomes_a_topic(start, visit, labelled):
    (tab := start()).upload("posts.txt", "\n".join(labelled).encode())
    page = visit(tab)
    page.get_by_role("button", name="Meaning").click()
    page.get_by_role("searchbox").fill("مرض علاج")
    expected = ghirbal.find("مرض علاج", list(labelled)).texts
    expect(page.locator(".post .text")).to_have_text(expected)
    page.get_by_role("button", name="Make this a topic").click()
    page.get_by_label("Topic name").fill("illness")
    page.keyboard.press("Enter")
    expect(page.locator(".post .topic").first).to_have_text("illness")


def test_a_post_can_have_several_topics_where_the_model_does(
    start, visit, labelled_posts, pairs, several_model
):
    (texts, labels), model = labelled_posts, several_model
    (tab := start(model)).upload("posts.txt", texts[0].encode())
    served = tab.http.post("/predict", json={"texts": list(pairs)}).json()["predictions"]
    assert [answer["predicted"] for answer in served] == model.predict(list(pairs)).labels
    assert any(len(answer["predicted"]) == 2 for answer in served)
    page = visit(tab, "review")
    expect(page.locator(".choices [aria-pressed=true] .topic")).to_have_text([labels[0]])
    other = next(topic for topic in model.topics if topic != labels[0])
    page.locator(".choices").get_by_text(other).click()
    expect(page.locator(".choices [aria-pressed=true]")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(page.locator(".tallies b").first).to_have_text("1")
    both = "|".join(sorted([labels[0], other]))
    assert pl.read_csv(tab.download("labels.csv"))["label"].to_list() == [both]
    assert pl.read_csv(tab.download("sorted.csv"))["predicted"].to_list() == [both]
    tab.retrain()
    assert tab.predict(texts[0]) == [both.split("|")]


def test_no_topic_is_told_from_no_known_word(start, visit, auto_model):
    (tab := start(auto_model)).upload("posts.txt", "ههههه والله يا اخي ما ادري ليش\n@someone".encode())
    page = visit(tab)
    expect(page.locator(".post .topic")).to_have_text(["No topic", "No known word"])
    page.locator(".post").first.click()
    expect(page.locator(".why")).to_contain_text("Nearest topic")


def test_the_page_asks_for_the_token_and_takes_a_dropped_file(start, visit):
    page = visit(start(token="secret"))
    page.locator("dialog input").fill("secret")
    page.keyboard.press("Enter")
    expect(page.locator(".welcome")).to_be_visible()
    drop(page, {"a.txt": "هدف رائع"})
    expect(page.locator(".post .text")).to_have_text(["هدف رائع"])
