"""The routes for other programs: /health, /predict and /explain.

They answer with the model that the server was started with. Nothing done in the page changes that.
"""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import FastAPI
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from ghirbal.limits import MAX_REQUEST_TEXTS
from ghirbal.model.explanation import Explanation
from ghirbal.model.model import Model
from ghirbal.model.prediction import Topic
from ghirbal.web.answers import Answer

# Below this, handing the work to a thread costs more than doing it.
CHARACTERS_SORTED_AT_ONCE = 5_000


class Texts(BaseModel):
    texts: Annotated[
        list[str | None],
        Field(max_length=MAX_REQUEST_TEXTS, fail_fast=True, examples=[["فاز المنتخب بالكأس"]]),
    ]


class Text(BaseModel):
    text: str


class OnePrediction(BaseModel):
    predicted: Topic | None
    confidence: float
    certainty: Literal["sure", "unsure", "unknown"]


class Predictions(BaseModel):
    predictions: list[OnePrediction]


class Health(BaseModel):
    status: Literal["ok"]
    method: str
    topics: list[Topic]


class Refusal(BaseModel):
    detail: str


def add_service(app: FastAPI, model: Model) -> None:
    """Each route gives a ready `Answer`, so its response model only describes it and costs no time."""

    @app.post("/predict", response_model=Predictions, responses={"4XX": {"model": Refusal}})
    async def predict(body: Texts) -> Answer:
        """Sort texts: one answer for each, in order."""
        if len(body.texts) + sum(map(len, filter(None, body.texts))) <= CHARACTERS_SORTED_AT_ONCE:
            return _predict(model, body.texts)
        return await run_in_threadpool(_predict, model, body.texts)

    @app.post("/explain", response_model=Explanation, responses={"4XX": {"model": Refusal}})
    def explain(body: Text) -> Answer:
        """Give each word's share of the decision. `start` and `end` count Unicode code points."""
        return Answer(asdict(model.explain(body.text)))

    @app.get("/health", response_model=Health)
    async def health() -> Answer:
        """Say that the service is up, and which topics it knows."""
        return Answer({"status": "ok", "method": model.method, "topics": model.topics})


def _predict(model: Model, texts: list[str | None]) -> Answer:
    result = model.predict(texts)
    rows = zip(result.labels, result.confidence.tolist(), result.certainty, strict=True)
    predictions = [
        {"predicted": label, "confidence": confidence, "certainty": certainty}
        for label, confidence, certainty in rows
    ]
    return Answer({"predictions": predictions})
