"""The main paths in Firefox, which Marionette drives, since Playwright needs a build of its own."""

import pytest
from marionette_driver import By, Keys, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.marionette import Marionette


@pytest.fixture
def firefox(program, tmp_path):
    binary = program("firefox-esr", "firefox")
    driver = Marionette(bin=binary, port=0, headless=True, gecko_log=str(tmp_path / "firefox.log"))
    driver.start_session()
    driver.set_window_rect(width=1280, height=1000)
    yield driver
    driver.quit()
    driver.cleanup()


def test_search_correct_review_undo_retrain_and_shares(tab, listen, firefox):
    wait = Wait(firefox, 30, ignored_exceptions=[NoSuchElementException, StaleElementException]).until

    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def click(selector):
        wait(lambda _: find(selector).click() or True)

    def see(selector, text):
        wait(lambda _: text in find(selector).text, message=f"{selector} never showed {text}")

    def press(keys):
        firefox.actions.sequence("key", "keyboard").send_keys(keys).perform()

    firefox.navigate(f"http://127.0.0.1:{listen(tab)}/")
    see(".briefing", "60 posts")
    click("nav [href='#timeline']")
    see(".summary", "Posts: 60")
    click("[data-id=shares]")
    see(".share-panels .reading", "%")
    find(".search input").send_keys("الاغنيه")
    see(".post mark", "الأغنية")
    click(".post .text")
    see(".why", "Runner-up")
    press("1")
    see(".post .heading", "Reviewed")

    click("[href='#review']")
    text = wait(lambda _: find(".current .text").text)
    press(Keys.ENTER)
    see(".tallies b", "2")
    press("z")
    see("#notices", "Undone")
    see(".current .text", text)
    click("[data-id=retrain]")
    see("#notices", "Retrained.")
    press("n")
    wait(lambda _: find("dialog input")).send_keys("قهوة", Keys.ENTER)
    see(".choices", "قهوة")
    assert list(tab.reviewed().values()) == [tab.names()[0]]
