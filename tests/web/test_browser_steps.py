"""In a real browser: no step of one tab, and no stray click, loses or spoils work."""

import re

import polars as pl
from playwright.sync_api import expect

import ghirbal

KEYWORDS = [{"name": "ball", "words": "مباراة دوري"}, {"name": "money", "words": "أسعار بنك"}]


def cards(page):
    return page.locator(".topic-cards h2")


def step(page, text):
    return page.locator(".history li", has_text=text).get_by_role("button")


def form_values(page):
    expect(page.locator("dialog input").first).to_be_visible()
    return [value for box in page.locator("dialog input").all() if (value := box.input_value())]


def test_z_keeps_to_its_tab_and_undone_topics_can_be_restored(tab, visit, model):
    tab.post("keywords", topics=KEYWORDS)
    tab.settled()
    page = visit(tab, "topics")
    expect(cards(page)).to_have_text(["ball", "money"])
    page.keyboard.press("z")
    expect(page.locator("#notices")).to_contain_text("This tab has nothing to undo")
    step(page, "keywords").click()
    expect(cards(page)).to_have_text(model.topics)

    tab.label("هدف رائع", "sports")
    tab.retrain()
    page.get_by_role("button", name="Start from keywords").click()
    assert form_values(page) == [value for topic in KEYWORDS for value in topic.values()]
    page.keyboard.press("Escape")
    step(page, "keywords").click()
    expect(cards(page)).to_have_text(["ball", "money"])
    assert (tab.settled()["set_aside"], tab.predict("مباراة الليلة")) == (1, ["ball"])


def test_an_undone_topic_goes_and_its_corrections_wait_for_it(tab, visit, model):
    text = tab.posts()[0]["text"]
    tab.post("add", name="mine")
    tab.label(text, "mine")
    tab.post("merge", key="travel", into="mine")
    tab.retrain()
    page = visit(tab, "topics")
    step(page, "Added").click()
    expect(cards(page)).to_have_text(model.topics)
    assert (tab.settled()["set_aside"], tab.model().topics) == (1, model.topics)
    step(page, "Added").click()
    expect(cards(page).last).to_have_text("mine")
    assert tab.reviewed() == {text: "mine"}


def test_discovery_and_removal_ask_first_and_act_once(start, visit, labelled, model):
    (tab := start()).upload("posts.txt", "\n".join(labelled).encode())
    tab.post("add", name="mine")
    page = visit(tab, "topics")
    page.get_by_role("button", name="Remove").first.dblclick()
    expect(page.locator("dialog")).to_contain_text("Its posts will have no topic")
    assert len(tab.names()) == len(model.topics) + 1
    page.locator("dialog").get_by_role("button", name="Remove").click()
    expect(cards(page)).to_have_text([*model.topics[1:], "mine"])

    page.get_by_role("button", name="Discover topics").dblclick()
    expect(page.get_by_label("Add to the present topics")).to_be_checked()
    page.get_by_label("Replace the present topics").check()
    page.locator("dialog").get_by_role("button", name="Discover topics").dblclick()
    expect(page.locator("dialog")).to_have_count(0)
    assert [one["kind"] for one in tab.get("topics")["steps"]] == ["start_discovery", "remove", "add"]


def test_discovery_can_add_to_the_present_topics(start, visit, labelled):
    known = {text: label for text, label in labelled.items() if label != "sports"}
    model = ghirbal.train(list(known), list(known.values()))
    (tab := start(model)).upload("posts.txt", "\n".join(labelled).encode())
    page = visit(tab, "topics")
    page.get_by_role("button", name="Discover topics").click()
    page.get_by_label("Add to the present topics").check()
    page.locator("dialog").get_by_role("button", name="Discover topics").click()
    expected = ghirbal.discover(list(labelled), model=model).model.topics
    expect(cards(page)).to_have_text(expected)
    tab.settled()
    given = [labelled[post["text"]] for post in tab.posts(topic=expected[len(model.topics)])]
    assert given.count("sports") > 0.8 * len(given) > 10


def test_replaced_topics_are_neither_offered_nor_downloaded(tab, visit, held_training):
    page = visit(tab, "review")
    expect(page.locator(".why")).to_be_visible()
    tab.post("keywords", topics=KEYWORDS)
    expect(page.locator(".current")).to_contain_text("as soon as the model has learnt the new topics")
    page.keyboard.type("\n1")
    assert tab.attempt("confirm", text="هدف رائع", topics=[]).json()["kind"] == "awaits_topics"
    assert tab.attempt("label", text="هدف رائع", topics=["sports"]).json()["kind"] == "no_such_topic"
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        with page.expect_request("**/report.html*"):
            page.locator("[data-id='report.html']").click()
        held_training.set()
    assert "money" in download.value.path().read_text("utf-8")
    assert (tab.names(), tab.reviewed()) == (["ball", "money"], {})


def test_corrections_set_aside_download_apart(tab, visit):
    tab.label("هدف رائع", "sports")
    tab.label("خبر عابر", "crime")
    tab.upload("a.csv", "text,label\nسعر النفط,economy\nلقاح جديد,health\n".encode())
    tab.post("file-labels")
    tab.upload("b.csv", "text,label\nمباراة دوري,sports\nأسعار بنك,economy\n".encode())
    page = visit(tab, "topics")
    page.get_by_role("button", name="Use the file's labels").click()
    page.get_by_label("Learn from them alone").check()
    page.get_by_role("button", name="Use them").click()
    expect(cards(page)).to_have_text(["economy", "sports"])
    page.get_by_role("button", name="Download").click()
    expect(page.locator("dialog")).to_contain_text(re.compile(r"Your corrections \(3\).*set aside \(3\)"))
    with page.expect_download() as download:
        page.locator("[data-id='labels.csv']").click()
    assert set(pl.read_csv(download.value.path())["text"]) == {"هدف رائع", "مباراة دوري", "أسعار بنك"}


def test_the_task_is_shown_can_be_chosen_and_outlasts_retraining(start, visit, labelled):
    tab = start(ghirbal.train(["مباراة دوري", "أسعار بنك"], ["ball", "money"], precision=0.97))
    tab.upload(
        "a.csv", pl.DataFrame({"text": [*labelled], "label": [*labelled.values()]}).write_csv().encode()
    )
    page = visit(tab, "topics")
    page.get_by_role("button", name="Use the file's labels").click()
    page.get_by_label("What the labels are").select_option("closed")
    page.get_by_role("button", name="Use them").click()
    expect(page.locator("#notices")).to_have_text("Retrained.")
    tab.label("خبر عابر", "sports")
    tab.retrain()
    task = tab.model().task
    assert (task.open, task.precision) == (False, 0.97)
    expect(page.locator(".task")).to_contain_text(task.described())


def test_the_keyword_form_drops_no_topic(tab, visit):
    tab.post("keywords", topics=KEYWORDS)
    tab.settled()
    tab.post("add", name="تعليم")
    tab.label("معلم المدرسة", "تعليم")
    page = visit(tab, "topics")
    page.get_by_role("button", name="Start from keywords").click()
    assert form_values(page)[4:] == ["تعليم"]
    page.get_by_label("Topic name").last.fill("coffee")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text('"coffee" has no keyword')
    page.get_by_label("Keywords", exact=True).last.fill("قهوة بن")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(cards(page)).to_have_text(["ball", "money", "تعليم", "coffee"])
    assert (tab.settled()["set_aside"], tab.predict("معلم المدرسة")) == (0, ["تعليم"])


def test_a_ticked_topic_that_is_merged_away_lets_the_post_go_on(start, visit, several_model, labelled):
    (tab := start(several_model)).upload("posts.txt", next(iter(labelled)).encode())
    [given] = tab.posts()[0]["topics"]
    ticked, other = [topic for topic in several_model.topics if topic != given][:2]
    page = visit(tab, "review")
    page.locator(".choices").get_by_text(ticked).click()
    tab.post("merge", key=ticked, into=other)
    expect(page.locator(".choices").get_by_text(ticked)).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator(".tallies b").first).to_have_text("1")


def test_the_estimate_counts_on_while_a_closed_tab_holds_a_random_post(start, visit, labelled):
    (tab := start()).upload("posts.txt", "\n".join(labelled).encode())
    for _ in range(4):
        tab.label(tab.queue()[0]["text"])
    closed = visit(tab, "review")
    held = closed.locator(".why .text").text_content()
    closed.close()
    for _ in range(11):
        tab.label(tab.queue()[0]["text"])
    assert held not in tab.reviewed()
    expect(visit(tab, "topics").locator(".quality")).to_contain_text(re.compile("So far: [2-9] of"))


def test_a_split_gives_each_part_its_own_words_and_says_why_they_are_few(start, visit, labelled, auto_model):
    (tab := start(auto_model.merged(auto_model.topics[:3], "all"))).upload(
        "a.txt", "\n".join(labelled).encode()
    )
    page = visit(tab, "topics")
    parent = page.locator(".topic-cards li", has_text="all")
    words = parent.locator(".telling").text_content()
    parent.get_by_role("button", name="Split").click()
    page.get_by_label("Number of topics").select_option("30")
    page.locator("dialog").get_by_role("button", name="Split").click()
    expect(page.locator("#notices")).to_contain_text("30 topics were asked for")
    tab.settled()
    expect(page.locator(".telling")).to_have_count(len(tab.names()))
    assert words not in page.locator(".telling").all_text_contents()
