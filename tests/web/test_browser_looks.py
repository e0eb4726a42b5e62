"""In a real browser: direction, scrolling and focus."""

from playwright.sync_api import expect

PHONE = {"width": 390, "height": 740}
# Where on the screen the first letter of each piece stands.
LEFT_EDGES = """(element, pieces) => pieces.map((piece) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let place = element.textContent.indexOf(piece);
  while (place >= walker.nextNode().length) place -= walker.currentNode.length;
  const range = new Range();
  range.setStart(walker.currentNode, place);
  range.setEnd(walker.currentNode, place + 1);
  return range.getBoundingClientRect().left;
})"""
FROM_THE_LEFT = {
    "لازم نتكلم اليوم #WeNeedToTalk": ["#", "We", "اليوم", "لازم"],
    "Ramadan Kareem رمضان كريم to all our followers!": ["Ramadan", "كريم", "رمضان", "to", "!"],
    "RT @fan_1: هدف رائع https://example.com/goal/": ["https", "goal", "رائع", "هدف", "RT", "@", "fan"],
}


def test_each_part_of_a_post_runs_in_its_own_direction(start, visit):
    (tab := start()).upload("posts.txt", "\n".join(FROM_THE_LEFT).encode())
    page = visit(tab)
    for place, pieces in enumerate(FROM_THE_LEFT.values()):
        post = page.locator(".post").nth(place)
        closed = post.locator(".text").evaluate(LEFT_EDGES, pieces)
        post.click()
        opened = post.locator(".why .text").evaluate(LEFT_EDGES, pieces)
        assert (closed, opened) == (sorted(closed), sorted(opened))


def test_the_try_box_follows_its_text_and_a_joined_emoji_stays_whole(start, visit):
    page, family = visit(start(), "try"), "👨\u200d👩\u200d👧"
    for text, direction in [("The match tonight", "ltr"), (f"عائلتي {family} 👍🏽", "rtl")]:
        page.get_by_role("textbox").fill(text)
        expect(page.get_by_role("textbox")).to_have_attribute("dir", direction)
    expect(page.locator(".why .text .share")).to_have_text(["عائلتي", family, "👍🏽"])


def test_filters_stay_in_sight_outlast_the_language_and_clear_at_once(tab, visit):
    page = visit(tab, viewport=PHONE)
    chosen = page.locator("[data-id='topic travel']")
    chosen.click()
    page.get_by_role("searchbox").fill("مباراة")
    expect(page.locator(".chip")).to_have_count(2)
    expect(chosen).to_be_in_viewport(ratio=0.95)
    page.get_by_role("button", name="العربية").click()
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    expect(page.get_by_role("searchbox")).to_have_value("مباراة")
    expect(chosen).to_be_in_viewport(ratio=0.95)
    page.get_by_role("button", name="مسح الكل").click()
    expect(page.locator(".post")).to_have_count(40)
    expect(page.get_by_role("searchbox")).to_have_value("")


def test_scroll_and_focus_follow_the_user(tab, visit):
    page = visit(tab)
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".post")).to_have_count(20)
    expect(page.locator(".post .toggle").first).to_be_focused()
    expect(page.locator(".post").first).to_be_in_viewport()
    page.locator(".post").last.scroll_into_view_if_needed()
    page.locator("[data-id='topic null']").click()
    expect(page.get_by_role("searchbox")).to_be_in_viewport()
    expect(page.locator("[data-id='topic null']")).to_be_focused()

    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Download").click()
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    expect(page.locator(".tallies b").first).to_have_text("1")
    expect(page.locator("dialog")).to_have_count(0)


def test_one_day_can_be_chosen_and_enlarged(tab, visit):
    page = visit(tab)
    page.get_by_label("Period").select_option("week")
    expect(page.locator(".bars button")).to_have_count(2)
    page.locator(".bars button").last.click()
    page.get_by_role("button", name="Zoom in").click()
    expect(page.get_by_label("From", exact=True)).to_have_value("2025-03-10")
    page.get_by_label("To", exact=True).fill("2025-03-10")
    expect(page.locator(".bars button")).to_have_count(24)
    expect(page.locator(".post time").first).to_contain_text("10 Mar 2025")


def test_the_finder_overlooks_hamzas_and_escape_leaves_it(tab, visit):
    for name in [*(f"extra {number}" for number in range(9)), "أخبار الإمارات"]:
        tab.post("add", name=name)
    page = visit(tab, "review")
    expect(page.locator(".why")).to_be_visible()
    page.keyboard.type("fاخبار الامارات")
    expect(page.locator(".choices .topic")).to_have_text(["أخبار الإمارات", "No topic"])
    page.keyboard.press("Escape")
    page.keyboard.press("1")
    expect(page.locator(".tallies b").first).to_have_text("1")


def test_a_tried_text_outlasts_the_language(start, visit):
    page = visit(start(), "try")
    page.get_by_role("textbox").fill("مباراة الليلة")
    page.get_by_role("button", name="العربية").click()
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    expect(page.locator(".why .text")).to_have_text("مباراة الليلة")


def test_a_match_far_down_a_long_post_is_in_sight(start, visit):
    (tab := start()).upload("posts.txt", ("كلام طويل جدا " * 400 + "عن القهوة").encode())
    page = visit(tab, viewport={"width": 390, "height": 1200})
    page.get_by_role("searchbox").fill("قهوة")
    expect(page.locator("mark")).to_be_in_viewport()
