"""The main paths in Firefox and WebKit. Playwright needs builds of its own, so WebDriver drives Debian's."""

import os
import signal
import socket
import subprocess
import time

import httpx2
import pytest
from marionette_driver import By, Keys
from marionette_driver.errors import MarionetteException
from marionette_driver.marionette import Marionette

SECONDS_TO_WAIT = 60


def soon(attempt):
    """What `attempt` gives, once it gives something."""
    deadline = time.monotonic() + SECONDS_TO_WAIT
    while time.monotonic() < deadline:
        try:
            if found := attempt():
                return found
        except (MarionetteException, httpx2.HTTPError):
            pass
        time.sleep(0.1)
    return attempt() or pytest.fail("It never came.")


class Firefox:
    def __init__(self, program, folder):
        binary = program("firefox-esr", "firefox")
        self.driver = Marionette(bin=binary, port=0, headless=True, gecko_log=str(folder / "firefox.log"))
        self.driver.start_session()
        self.driver.set_window_rect(width=1280, height=1000)
        self.visit, self.run = self.driver.navigate, self.driver.execute_script

    def click(self, selector):
        self.driver.find_element(By.CSS_SELECTOR, selector).click()

    def press(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def close(self):
        self.driver.quit()
        self.driver.cleanup()


class WebKit:
    def __init__(self, program, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [program("xvfb-run"), "--auto-servernum", program("WebKitWebDriver"), f"--port={port}"]
        self.process = subprocess.Popen(command, cwd=folder, start_new_session=True)
        self.http = httpx2.Client(base_url=f"http://127.0.0.1:{port}/session", trust_env=False, timeout=60)
        self.session = soon(lambda: self.send(f"http://127.0.0.1:{port}/session", capabilities={}))[
            "sessionId"
        ]

    def send(self, path, **body):
        return self.http.post(path, json=body).raise_for_status().json()["value"]

    def visit(self, url):
        self.send(f"{self.session}/url", url=url)

    def run(self, script):
        return self.send(f"{self.session}/execute/sync", script=script, args=[])

    def click(self, selector):
        [element] = self.send(f"{self.session}/element", using="css selector", value=selector).values()
        self.send(f"{self.session}/element/{element}/click")

    def press(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.send(f"{self.session}/actions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])

    def close(self):
        os.killpg(self.process.pid, signal.SIGTERM)
        self.process.wait()


@pytest.fixture(params=[Firefox, WebKit])
def other(request, program, tmp_path):
    yield (browser := request.param(program, tmp_path))
    browser.close()


def test_search_correct_review_undo_retrain_and_shares(tab, listen, other):
    def text_of(selector):
        return other.run(f"return document.querySelector({selector!r})?.textContent ?? ''")

    def see(selector, text):
        soon(lambda: text in text_of(selector))

    def click(selector):
        soon(lambda: other.click(selector) or True)

    def type_into(selector, text):
        click(selector)
        # WebKit's driver presses only keys that the keyboard has, and Arabic letters are not among them.
        other.run(f"document.execCommand('insertText', false, {text!r})")

    press = other.press
    other.visit(f"http://127.0.0.1:{listen(tab)}/")
    see(".briefing", "60 posts")
    click("nav [href='#timeline']")
    see(".summary", "60")
    click("[data-id=shares]")
    see(".share-panels .reading", "%")
    type_into(".search input", "الاغنيه")
    see(".post mark", "الأغنية")
    click(".post .text")
    see(".why", "Runner-up")
    press("1")
    see(".post .heading", "Reviewed")

    click("[href='#review']")
    text = soon(lambda: text_of(".current .text"))
    press(Keys.ENTER)
    see(".tallies b", "2")
    press("z")
    see("#notices", "Undone")
    see(".current .text", text)
    click("[data-id=retrain]")
    see("#notices", "Retrained.")
    press("n")
    type_into("dialog input", "قهوة")
    press(Keys.ENTER)
    see(".choices", "قهوة")
    assert list(tab.reviewed().values()) == [tab.names()[0]]
