import csv
import re
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import httpx2
import pytest
import uvicorn
from starlette.testclient import TestClient

import ghirbal
from ghirbal.model.storage import from_bytes
from ghirbal.web.app import create_app
from ghirbal.web.database import ReviewDatabase
from ghirbal.web.workspace import Workspace

EXAMPLES = Path(__file__).parents[2] / "examples"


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
        return self.http.post("/api/file", params={"name": name, **options}, content=content)

    def another(self, name):
        return Tab(self.http, name)

    def names(self):
        return [topic["name"] for topic in self.get("state")["topics"]]

    def reviewed(self):
        return {post["text"]: post["topic"] for post in self.get("posts", status="reviewed")["posts"]}

    def predict(self, *texts):
        """The answers of the model that the page downloads."""
        return from_bytes(self.http.get("/api/download/model.ghirbal").content).predict(texts).labels

    def retrain(self):
        self.post("retrain")
        return self.settled()

    def settled(self):
        while (state := self.get("state"))["retraining"]:
            time.sleep(0.02)
        assert state["retraining_error"] is None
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


@pytest.fixture
def start(model, tmp_path):
    """Start the application. A second start in one test is a restart, or a second server."""
    databases = []

    def start(model=model, token=None, database=tmp_path / "review.db"):
        databases.append(ReviewDatabase(database))
        app = create_app(Workspace(model, databases[-1]), token)
        return Tab(TestClient(app, base_url="http://127.0.0.1:8000"))

    yield start
    for database in databases:
        database.close()


@pytest.fixture
def tab(start, tweets):
    tab = start()
    tab.upload("tweets.csv", tweets).raise_for_status()
    return tab


@pytest.fixture
def listen():
    """Put a tab's application on a free port of this machine, and give the port."""
    servers = []

    def listen(tab):
        listener = socket.create_server(("127.0.0.1", 0))
        servers.append(uvicorn.Server(uvicorn.Config(tab.http.app, log_level="error", ws="none")))
        threading.Thread(target=servers[-1].run, args=[[listener]], daemon=True).start()
        return listener.getsockname()[1]

    yield listen
    for server in servers:
        server.should_exit = True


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
