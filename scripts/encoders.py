"""Sentence encoders, with a cache on disk. Only this part of the lexicon's build needs PyTorch."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np

ENCODERS = {
    "mpnet": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    "labse": "sentence-transformers/LaBSE",
}
MOST_TOKENS = 48
TOKENS_PER_BATCH = 1536
TEXTS_PER_SHARD = 30_000


def encode(texts: list[str], cache: Path) -> np.ndarray:
    """Each encoder's vector for each text, at length 1, side by side."""
    blocks = [_cached(name, texts, cache) for name in ENCODERS]
    return np.hstack([block / np.linalg.norm(block, axis=1, keepdims=True) for block in blocks])


def _cached(name: str, texts: list[str], cache: Path) -> np.ndarray:
    cache.mkdir(parents=True, exist_ok=True)
    shards = sorted(cache.glob(f"{name}-*.json"))
    known = {}
    for shard in shards:
        known.update(
            zip(json.loads(shard.read_text("utf-8")), np.load(shard.with_suffix(".npy")), strict=True)
        )
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    for number, first in enumerate(range(0, len(missing), TEXTS_PER_SHARD), len(shards)):
        print(f"{name}: {len(missing) - first:,} texts to go", flush=True)
        part = missing[first : first + TEXTS_PER_SHARD]
        vectors = _mean_pooled(ENCODERS[name], part)
        np.save(cache / f"{name}-{number}.npy", vectors)
        (cache / f"{name}-{number}.json").write_text(json.dumps(part, ensure_ascii=False), "utf-8")
        known.update(zip(part, vectors, strict=True))
    return np.array([known[text] for text in texts], np.float32)


def _mean_pooled(model_name: str, texts: list[str]) -> np.ndarray:
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(model_name, dtype=torch.bfloat16).eval()
    tokens = AutoTokenizer.from_pretrained(model_name)(texts, truncation=True, max_length=MOST_TOKENS)[
        "input_ids"
    ]
    # Batches of equal length need no padding.
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    vectors = np.empty((len(texts), model.config.hidden_size), np.float16)
    with torch.inference_mode():
        for length, rows in by_length.items():
            for first in range(0, len(rows), TOKENS_PER_BATCH // length):
                batch = rows[first : first + TOKENS_PER_BATCH // length]
                states = model(input_ids=torch.tensor([tokens[row] for row in batch])).last_hidden_state
                vectors[batch] = states.float().mean(dim=1).numpy()
    return vectors
