"""These call the application in memory. Nothing listens, and nothing is contacted."""

import pytest

from ghirbal.errors import InputError
from ghirbal.web.server import check_access


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "localhost:9000"}, 200),
        ({"host": "[::1]:8000"}, 200),
        ({"origin": "http://127.0.0.1:8000", "sec-fetch-site": "same-origin"}, 200),
        ({"host": "other.example:8000"}, 403),
        ({"host": "127.0.0.1.other.example"}, 403),
        ({"host": "other.example", "origin": "http://other.example"}, 403),
        ({"host": ""}, 403),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:3000"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
    ],
)
def test_other_sites_can_neither_read_nor_change(start, headers, status):
    tab = start()
    assert tab.http.get("/api/state", headers=headers).status_code == status
    assert tab.http.post("/api/add", json={"name": "new"}, headers=headers).status_code == status
    assert ("new" in tab.names()) == (status == 200)


@pytest.mark.parametrize("path", ["/health", "/openapi.json", "/api/state", "/api/download/model.ghirbal"])
def test_a_token_guards_every_answer(start, path):
    http = start(token="secret").http
    for wrong in (b"", b"Bearer", b"Bearer secre", b"Basic secret", b"Bearer \xe9"):
        assert http.get(path, headers={"authorization": wrong}).status_code == 401
    right = {"authorization": "Bearer secret", "host": "ghirbal.example"}
    assert http.get(path, headers=right).status_code == 200
    assert http.get(path, headers=right | {"origin": "http://other.example"}).status_code == 403


def test_the_page_loads_without_the_token_but_nothing_beside_it(start):
    http = start(token="secret").http
    assert "default-src 'none'" in http.get("/").headers["content-security-policy"]
    assert http.get("/page/main.js").headers["content-type"].startswith("text/javascript")
    assert http.get("/page/%2e%2e/app.py").status_code == 404
    assert http.get("/page/%2e%2e/api/state").status_code == 404


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "ghirbal.example"])
def test_any_other_address_needs_a_token(host):
    with pytest.raises(InputError, match="needs a token"):
        check_access(host, None)
    check_access(host, "secret")


def test_a_token_must_fit_in_a_header():
    with pytest.raises(InputError, match="ASCII"):
        check_access("127.0.0.1", "كلمة سر")
