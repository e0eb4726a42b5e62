"""What users would pick instead. Each takes training texts, their labels and test texts, and gives labels."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from ghirbal.arabic import tokenize

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH, MOST_TOKENS = 32, 64


def normalised(texts: list[str]) -> list[str]:
    return [" ".join(tokenize(text)) for text in texts]


def train_fasttext(texts: list[str], labels: list[Any], **settings: Any) -> Any:
    import fasttext

    with tempfile.TemporaryDirectory() as folder:
        lines = (
            f"__label__{label} {' '.join(text.split())}\n" for text, label in zip(texts, labels, strict=True)
        )
        (path := Path(folder) / "train.txt").write_text("".join(lines), encoding="utf-8")
        # With fewer threads, fastText leaves part of its matrix uninitialised and can fail with NaN.
        return fasttext.train_supervised(str(path), verbose=0, thread=12, **settings)


def fasttext_with(**settings: Any) -> Callable[..., np.ndarray]:
    def answer(texts: list[str], labels: list[str], tested: list[str]) -> np.ndarray:
        names, ids = np.unique(labels, return_inverse=True)
        order = np.random.default_rng(0).permutation(len(texts))
        epochs = 100 if len(texts) < 2000 else 25
        model = train_fasttext(
            normalised([texts[row] for row in order]), ids[order], epoch=epochs, lr=0.5, **settings
        )
        return names[
            [int(found[0].removeprefix("__label__")) for found in model.predict(normalised(tested))[0]]
        ]

    return answer


def char_svm_pipeline() -> Pipeline:
    return make_pipeline(
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
        LinearSVC(class_weight="balanced", random_state=0),
    )


def char_svm(texts: list[str], labels: list[str], tested: list[str]) -> np.ndarray:
    return char_svm_pipeline().fit(normalised(texts), labels).predict(normalised(tested))


class MiniLM:
    def __init__(self) -> None:
        import torch
        from transformers import AutoModel, AutoTokenizer

        torch.manual_seed(0)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.tokenizer = AutoTokenizer.from_pretrained(MINILM)
        self.model = AutoModel.from_pretrained(MINILM).to(self.device)

    def pooled(self, texts: list[str]) -> Any:
        import torch

        tokens = self.tokenizer(
            texts, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        )
        mask = tokens.to(self.device)["attention_mask"].unsqueeze(-1)
        with torch.autocast(self.device, torch.bfloat16):
            states = self.model(**tokens).last_hidden_state
        return (states.float() * mask).sum(dim=1) / mask.sum(dim=1)

    def encode(self, texts: list[str]) -> np.ndarray:
        import torch

        self.model.eval()
        order = np.argsort([len(text) for text in texts])
        with torch.inference_mode():
            batches = np.array_split(order, len(order) // BATCH + 1)
            vectors = np.vstack([self.pooled([texts[row] for row in rows]).cpu() for rows in batches])
        return vectors[np.argsort(order)]


def frozen_minilm(texts: list[str], labels: list[str], tested: list[str]) -> np.ndarray:
    vectors = MiniLM().encode(texts + tested)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    classifier = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    return classifier.fit(vectors[: len(texts)], labels).predict(vectors[len(texts) :])


def fine_tuned_minilm(texts: list[str], labels: list[str], tested: list[str]) -> np.ndarray:
    import torch
    from transformers import get_linear_schedule_with_warmup

    names, ids, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    encoder, random = MiniLM(), np.random.default_rng(0)
    head = torch.nn.Linear(encoder.model.config.hidden_size, len(names)).to(encoder.device)
    loss = torch.nn.CrossEntropyLoss(torch.tensor(1 / sizes, dtype=torch.float32, device=encoder.device))
    rate, epochs = 1e-4 if len(texts) > 10_000 else 5e-5, 12 if len(texts) < 2000 else 5
    groups = [{"params": encoder.model.parameters()}, {"params": head.parameters(), "lr": 1e-3}]
    optimiser = torch.optim.AdamW(groups, lr=rate, fused=True)
    batches = [
        rows
        for _ in range(epochs)
        for rows in np.array_split(random.permutation(len(ids)), len(ids) // BATCH)
    ]
    schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))
    encoder.model.train()
    for rows in batches:
        scores = head(encoder.pooled([texts[row] for row in rows]))
        loss(scores, torch.tensor(ids[rows], device=encoder.device)).backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    with torch.inference_mode():
        return names[head.cpu()(torch.tensor(encoder.encode(tested))).argmax(dim=1)]


PEERS = {
    "fasttext-pairs": fasttext_with(wordNgrams=2, bucket=500_000),
    "fasttext-subwords": fasttext_with(minn=3, maxn=5, bucket=500_000),
    "char-svm": char_svm,
    "minilm-frozen": frozen_minilm,
    "minilm-fine-tuned": fine_tuned_minilm,
}
