"""Run BERTopic on each JSON list of texts in standard input, and print its topics and times as JSON.

It imports nothing of Ghirbal's, so that it can run in an environment of its own.
"""

import json
import sys
import time

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from umap import UMAP

encoder = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", device="cpu")

for line in sys.stdin:
    texts, reassign = json.loads(line)
    # BERTopic's own settings. A seed makes the topics repeatable, but would hold the timed run to one core.
    reducer = UMAP(15, 5, metric="cosine", min_dist=0.0, random_state=0 if reassign else None)
    model = BERTopic(language="multilingual", embedding_model=encoder, umap_model=reducer)
    wall, cpu = time.perf_counter(), time.process_time()
    topics = model.fit_transform(texts)[0]
    times = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}
    if reassign and -1 in topics:
        topics = model.reduce_outliers(texts, topics)
    print(json.dumps({"topics": list(map(int, topics)), **times}), flush=True)
