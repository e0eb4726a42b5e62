import csv
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import httpx2
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient

import ghirbal
from ghirbal.model.model import from_bytes
from ghirbal.review import retraining
from ghirbal.review.database import ReviewDatabase
from ghirbal.web.app import create_app
from ghirbal.web.workspace import Workspace

EXAMPLES = Path(__file__).parents[2] / "examples"
expect.set_options(timeout=30_000)


class Tab:
    """The page's calls, as one browser tab makes them."""

    def __init__(self, http, name="first"):
        self.http, self.headers = http, {"ghirbal-tab": name}

    def get(self, path, **query):
        return self.http.get(f"/api/{path}", params=query, headers=self.headers).raise_for_status().json()

    def attempt(self, path, **body):
        return self.http.post(f"/api/{path}", json=body, headers=self.headers)

    def post(self, path, **body):
        return self.attempt(path, **body).raise_for_status().json()

    def upload(self, name, content, **options):
        sizes = json.dumps([[name, len(content)]]).encode()
        return self.http.post("/api/file", params=options, content=sizes + b"\n" + content)

    def another(self, name):
        return Tab(self.http, name)

    def names(self):
        return [topic["name"] for topic in self.get("state")["topics"]]

    def reviewed(self):
        return {post["text"]: "|".join(post["topics"]) for post in self.posts(status="reviewed")}

    def posts(self, **filters):
        return self.get("posts", limit=200, **filters)["posts"]

    def counts(self):
        found = self.get("posts")
        return dict(zip(found["topics"], found["counts"], strict=True))

    def queue(self):
        return self.get("queue")["posts"]

    def label(self, text, *topics):
        return self.post("label", text=text, topics=topics)

    def download(self, name, **query):
        return self.http.get(f"/api/download/{name}", params=query).raise_for_status().content

    def model(self):
        return from_bytes(self.download("model.ghirbal"))

    def predict(self, *texts):
        """The answers of the model that the page downloads."""
        return self.model().predict(texts).labels

    def retrain(self):
        self.post("retrain")
        return self.settled()

    def settled(self):
        while (state := self.get("state"))["training"] == "running":
            time.sleep(0.02)
        assert state["training"] is None, state["failure"]
        return state


@pytest.fixture(scope="session")
def labelled():
    with (EXAMPLES / "labelled.csv").open(encoding="utf-8-sig") as file:
        return {row["text"]: row["label"] for row in csv.DictReader(file)}


@pytest.fixture(scope="session")
def tweets():
    return (EXAMPLES / "tweets.csv").read_bytes()


@pytest.fixture(scope="session")
def model():
    return ghirbal.load()


@pytest.fixture(scope="session")
def pairs(labelled_posts):
    texts, labels = labelled_posts
    return {f"{texts[row]} {texts[-row]}": sorted({labels[row], labels[-row]}) for row in range(1, 60)}


@pytest.fixture(scope="session")
def several_model(labelled_posts, pairs):
    texts, labels = labelled_posts
    return ghirbal.train([*texts, *pairs], [*([label] for label in labels), *pairs.values()])


@pytest.fixture
def start(model, tmp_path):
    """Start the application. A second start in one test is a restart, or a second server."""
    workspaces = []

    def start(model=model, token=None, database=tmp_path / "review.db", always=False):
        workspaces.append(Workspace(model, ReviewDatabase(database), always))
        return Tab(TestClient(create_app(workspaces[-1], token), base_url="http://127.0.0.1:8000"))

    yield start
    for workspace in workspaces:
        # A retraining may still be saving, and closing a connection in use can crash Python.
        with workspace._lock:
            workspace.database.close()


@pytest.fixture
def tab(start, tweets):
    tab = start()
    tab.upload("tweets.csv", tweets).raise_for_status()
    return tab


@pytest.fixture
def held_training(monkeypatch):
    """Retraining waits until this event is set."""
    release, real = threading.Event(), retraining.retrain
    monkeypatch.setattr(retraining, "retrain", lambda *given: release.wait(60) and real(*given))
    yield release
    release.set()


class Servers:
    """Puts tabs' applications on free ports of this machine."""

    def __init__(self):
        self.running = {}

    def __call__(self, tab, port=0):
        listener = socket.create_server(("127.0.0.1", port))
        server = uvicorn.Server(uvicorn.Config(tab.http.app, log_level="error", ws="none"))
        (thread := threading.Thread(target=server.run, args=[[listener]], daemon=True)).start()
        self.running[port := listener.getsockname()[1]] = server, thread
        return port

    def stop(self):
        """Gives the ports that they had."""
        stopped, self.running = self.running, {}
        for server, thread in stopped.values():
            server.should_exit = True
            thread.join()
        return list(stopped)


@pytest.fixture
def listen():
    yield (servers := Servers())
    servers.stop()


@pytest.fixture(scope="session")
def program():
    def find(*names):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"There is no {names[0]} on PATH.")

    return find


@pytest.fixture(scope="module")
def browser(program):
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, listen):
    """Open a tab's application. A script error, policy breach or outside request fails the test."""
    contexts, faults = [], []

    def visit(tab, view="timeline", **settings):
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


@pytest.fixture
def launch(tmp_path):
    """Run `ghirbal serve` on a free port. Gives the process, a tab on it, and what it said."""
    started = []

    def launch(*arguments):
        command = [sys.executable, "-m", "ghirbal", "serve", "--port", "0", *arguments]
        process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, encoding="utf-8")
        started.append(process)
        said = ""
        for line in process.stderr:
            said += line
            if address := re.search(r"http://127\.0\.0\.1:\d+", line):
                return process, Tab(httpx2.Client(base_url=address[0], trust_env=False, timeout=60)), said
        pytest.fail(said)

    yield launch
    for process in started:
        process.kill()
        process.communicate()
