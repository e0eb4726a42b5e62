"""Print the peers' macro-F1 on every shared set.

    python benchmarks/accuracy_peers.py DATA [--peer NAME]... [--group small]

The MiniLM peers need the extra `encoders`, and use a GPU if there is one. Answers are cached.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from peers import PEERS
from shared_sets import FULL, SMALL, macro_f1, read

GROUPS = {"small": SMALL, "full": FULL}


def score(peer: str, train: Path, cache: Path) -> float:
    texts, labels = read(train.with_name("test.csv"))
    entry = cache / f"{peer}-{train.parent.name}-{train.stem}.json"
    if not entry.exists():
        cache.mkdir(parents=True, exist_ok=True)
        entry.write_text(json.dumps(PEERS[peer](*read(train), texts).tolist()))
    return macro_f1(labels, json.loads(entry.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", action="append", choices=PEERS)
    parser.add_argument("--group", action="append", choices=GROUPS)
    parser.add_argument("--cache", type=Path, default=Path(".cache/peers"))
    options = parser.parse_args()
    for group in options.group or GROUPS:
        print(f"\n| Peer | {' | '.join(folder for folder, _ in GROUPS[group])} | Mean, {group} |")
        for peer in options.peer or PEERS:
            scores = [
                score(peer, options.data / folder / name, options.cache) for folder, name in GROUPS[group]
            ]
            print(f"| {peer} | {' | '.join(f'{x:.1f}' for x in [*scores, np.mean(scores)])} |", flush=True)


if __name__ == "__main__":
    main()
