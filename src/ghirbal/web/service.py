"""The routes for other programs: /health, /predict and /explain.

They answer with the model that the server was started with. Nothing done in the page changes that.
"""

from dataclasses import asdict
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import FastAPI
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from ghirbal.errors import LimitError
from ghirbal.labels import Topic
from ghirbal.limits import MAX_REQUEST_TEXTS, MAX_TOPICS
from ghirbal.messages import say
from ghirbal.model.explanation import Explanation
from ghirbal.model.model import Model
from ghirbal.web.answers import Answer

# Below this, handing the work to a thread costs more than doing it.
CHARACTERS_SORTED_AT_ONCE = 5_000
MOST_RANKED_TOPICS = 1_000_000

Always = Annotated[
    bool | None, Field(description='Never answer "no topic". Left out, it is as the server was started.')
]


class Texts(BaseModel):
    texts: Annotated[
        list[str | None],
        Field(max_length=MAX_REQUEST_TEXTS, fail_fast=True, examples=[["فاز المنتخب بالكأس"]]),
    ]
    always: Always = None
    top: Annotated[
        int, Field(ge=1, le=MAX_TOPICS, description="Above 1, adds the next likeliest topics.")
    ] = 1


class Text(BaseModel):
    text: str
    always: Always = None


class RunnerUp(BaseModel):
    topic: Topic
    probability: float


class OnePrediction(BaseModel):
    predicted: Topic | list[Topic] | None
    confidence: float
    certainty: Literal["sure", "unsure", "unknown"]
    no_topic: Annotated[
        bool, Field(description="There, and true, if the text was read and fits no topic.")
    ] = False
    runners_up: Annotated[list[RunnerUp], Field(description="There if `top` is above 1.")] = []


class Predictions(BaseModel):
    predictions: list[OnePrediction]


class Health(BaseModel):
    status: Literal["ok"]
    method: str
    topics: list[Topic]


class Refusal(BaseModel):
    detail: str


def add_service(app: FastAPI, model: Model, always: bool) -> None:
    """Each route gives a ready `Answer`, so its response model only describes it and costs no time."""

    def is_always(body: Text | Texts) -> bool:
        return always if body.always is None else body.always

    @app.post("/predict", response_model=Predictions, responses={"4XX": {"model": Refusal}})
    async def predict(body: Texts) -> Answer:
        """Sort texts: one answer for each, in order."""
        if len(body.texts) + sum(map(len, filter(None, body.texts))) <= CHARACTERS_SORTED_AT_ONCE:
            return _predict(model, body, is_always(body))
        return await run_in_threadpool(_predict, model, body, is_always(body))

    @app.post("/explain", response_model=Explanation, responses={"4XX": {"model": Refusal}})
    def explain(body: Text) -> Answer:
        """Give each word's share of the decision. `start` and `end` count Unicode code points."""
        return Answer(asdict(model.explain(body.text, is_always(body))))

    @app.get("/health", response_model=Health)
    async def health() -> Answer:
        """Say that the service is up, and which topics it knows."""
        return Answer({"status": "ok", "method": model.method, "topics": model.topics})


def _predict(model: Model, body: Texts, always: bool) -> Answer:
    if len(body.texts) * min(body.top, len(model.topics)) > MOST_RANKED_TOPICS:
        raise LimitError(say("web.too_many_ranked", limit=MOST_RANKED_TOPICS))
    result = model.predict(body.texts, always=always, top=body.top)
    rows = zip(result.labels, result.confidence.tolist(), result.certainty, strict=True)
    predictions: list[dict[str, Any]] = [
        {"predicted": label, "confidence": confidence, "certainty": certainty}
        for label, confidence, certainty in rows
    ]
    for row in np.flatnonzero(result.no_topic).tolist():
        predictions[row]["no_topic"] = True
    for prediction, others in zip(predictions, result.runners_up, strict=True) if body.top > 1 else ():
        prediction["runners_up"] = [{"topic": topic, "probability": chance} for topic, chance in others]
    return Answer({"predictions": predictions})
