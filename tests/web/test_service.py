import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

import ghirbal
from ghirbal.limits import MAX_REQUEST_BYTES, MAX_REQUEST_TEXTS, MAX_TEXT_BYTES

JSON = {"content-type": "application/json"}
GOAL = "سجل المهاجم هدفا في المباراة"
CHATTER = "ههههه والله يا اخي ما ادري ليش"


@pytest.fixture
def http(start):
    return start().http


@pytest.mark.parametrize("size", [0, 1, 150])
def test_predict_gives_pythons_answers(http, model, labelled, size):
    texts = [*list(labelled)[:size], "", None][: size + 2 * bool(size)]
    expected = model.predict(texts)
    assert http.post("/predict", json={"texts": texts}).json()["predictions"] == [
        {"predicted": label, "confidence": confidence, "certainty": certainty}
        | ({"no_topic": True} if no_topic else {})
        for label, confidence, certainty, no_topic in zip(
            expected.labels, expected.confidence, expected.certainty, expected.no_topic, strict=True
        )
    ]


def test_no_topic_is_told_from_no_known_word_and_always_turns_it_off(start, auto_model):
    def answers(http, **options):
        found = http.post("/predict", json={"texts": [CHATTER, "..."], **options}).json()["predictions"]
        explained = http.post("/explain", json={"text": CHATTER, **options}).json()
        assert (explained["predicted"], explained["no_topic"]) == (
            found[0]["predicted"],
            "no_topic" in found[0],
        )
        return [(answer["predicted"] is None, answer.get("no_topic", False)) for answer in found]

    usual, always = start(auto_model).http, start(auto_model, always=True).http
    assert answers(usual) == answers(always, always=False) == [(True, True), (True, False)]
    assert answers(always) == answers(usual, always=True) == [(False, False), (True, False)]


def test_top_adds_the_next_likeliest_topics(http, model):
    [answer] = http.post("/predict", json={"texts": [GOAL], "top": 3}).json()["predictions"]
    ranked = sorted(zip(model.probabilities([GOAL])[0], model.topics, strict=True), reverse=True)
    assert answer["runners_up"] == [
        {"topic": topic, "probability": pytest.approx(chance, abs=1e-6)} for chance, topic in ranked[1:3]
    ]
    assert http.post("/predict", json={"texts": [GOAL], "top": 0}).status_code == 422


def test_explain_gives_pythons_shares(http, model):
    answer, expected = http.post("/explain", json={"text": GOAL}).json(), model.explain(GOAL)
    assert answer["predicted"] == expected.predicted
    assert [word["share"] for word in answer["words"]] == [word.share for word in expected.words]


def test_no_review_changes_the_services_answers(start):
    def answers(http):
        sorted_text = http.post("/predict", json={"texts": [GOAL]}).json()
        return sorted_text, http.post("/explain", json={"text": GOAL}).json(), http.get("/health").json()

    tab = start()
    before = answers(tab.http)
    tab.post("rename", key="sports", name="games")
    tab.label(GOAL, "health")
    tab.retrain()
    assert tab.predict(GOAL) == ["health"]
    assert answers(tab.http) == answers(start().http) == before


def test_numbered_topics_stay_numbers_through_a_retraining(start):
    tab = start(ghirbal.train(["رياضة مباراة هدف", "اقتصاد أسعار بنك"], [1, 2]))
    assert tab.http.post("/predict", json={"texts": [GOAL]}).json()["predictions"][0]["predicted"] == 1
    tab.label(GOAL, "1")
    tab.retrain()
    assert tab.predict(GOAL) == [1]


def test_health_and_openapi(http, model):
    assert http.get("/health").json() == {"status": "ok", "method": model.method, "topics": model.topics}
    assert set(http.get("/openapi.json").json()["paths"]) == {"/health", "/predict", "/explain"}
    assert http.get("/docs").status_code == 404


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b"", 422, "required"),
        (b'{"texts": [', 422, "not valid JSON"),
        (b'{"texts": ["\xff\xfe"]}', 400, "not UTF-8"),
        (b'{"text": "a"}', 422, "texts"),
        (b'{"texts": "a"}', 422, "list"),
        (b'{"texts": [NaN]}', 422, "texts.0"),
        (b'{"texts": ["a", {"\\ud83d": 1}]}', 422, "texts.1"),
        (b'{"texts": [' + b"9" * 10_000 + b"]}", 400, "digits"),
        (b'{"texts": ' + b"[" * 500 + b"]" * 500 + b"}", 422, "texts.0"),
        (b"[" * 200_000, 400, "nested too deeply"),
        (json.dumps({"texts": [""] * (MAX_REQUEST_TEXTS + 1)}), 413, str(MAX_REQUEST_TEXTS)),
        (json.dumps({"texts": ["a" * (MAX_TEXT_BYTES + 1)]}), 413, f"{MAX_TEXT_BYTES:,}"),
        (b" " * (MAX_REQUEST_BYTES + 1), 413, f"{MAX_REQUEST_BYTES:,}"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_a_clear_refusal(http, body, status, message):
    response = http.post("/predict", content=body, headers=JSON)
    assert response.status_code == status
    assert message in response.json()["detail"]


def test_a_body_that_states_no_length_is_limited_too(http):
    chunks = (b" " * 2**20 for _ in range(MAX_REQUEST_BYTES // 2**20 + 1))
    assert http.post("/predict", content=chunks, headers=JSON).status_code == 413


@pytest.mark.parametrize("sent", [0, 3 * MAX_REQUEST_BYTES])
def test_a_client_hears_the_refusal_whether_it_waits_or_sends_everything(start, listen, sent):
    headers = JSON | {"content-length": str(3 * MAX_REQUEST_BYTES), "connection": "close"}
    with closing(HTTPConnection("127.0.0.1", listen(start()))) as connection:
        connection.request("POST", "/predict", bytes(sent), headers)
        assert b"larger than the limit" in connection.getresponse().read()


def test_a_missing_content_type_is_named(http):
    assert "Content-Type" in http.post("/predict", content=b'{"texts": []}').json()["detail"]


def test_half_an_emoji_changes_nothing(http):
    cut = GOAL + " \ud83d"
    answers = http.post("/predict", content=json.dumps({"texts": [GOAL, cut]}), headers=JSON).json()
    assert answers["predictions"][0] == answers["predictions"][1]
    assert http.post("/explain", content=json.dumps({"text": cut}), headers=JSON).json()["text"] == cut


@pytest.mark.parametrize("value", ["\ud83d", "\0", "", -1, 10**30, [[]], None])
def test_no_route_fails_on_odd_values(tab, value):
    body = dict.fromkeys(("text", "name", "key", "into", "step", "count", "query", "sheet"), value)
    paths = "label confirm skip add rename merge remove split add-from-search undo why reopen"
    bodies = dict.fromkeys(paths.split(), body | {"topics": [value]})
    bodies["keywords"] = {"topics": [{"name": value, "words": value}] * 2}
    for path, body in bodies.items():
        assert tab.http.post(f"/api/{path}", content=json.dumps(body), headers=JSON).status_code < 500
    for name in ("query", "topic", "status", "period", "since", "until", "step", "offset", "row", "current"):
        for path in ("posts", "post", "queue"):
            assert tab.http.get(f"/api/{path}", params={name: ascii(value).strip("'")}).status_code < 500
    assert tab.get("state")["file"]["posts"] > 0


def test_it_answers_and_saves_during_a_retraining(tab, held_training):
    tab.label(GOAL, "sports")
    tab.post("retrain")
    assert tab.http.post("/predict", json={"texts": [GOAL]}).json()["predictions"][0]["predicted"] == "sports"
    assert tab.label("ارتفع سعر النفط", "economy")["training"] == "running"
    held_training.set()
    assert tab.settled()["not_learnt"] == 1
