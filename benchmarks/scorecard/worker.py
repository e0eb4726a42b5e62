"""Run one job on whichever Ghirbal can be imported, and print a line of JSON for each figure."""

import importlib
import json
import logging
import sys
from pathlib import Path

if __name__ == "__main__":
    job, data = sys.argv[1:]
    logging.getLogger("ghirbal").setLevel(logging.ERROR)
    for name, values, target in importlib.import_module(f"jobs.{job}").figures(Path(data)):
        print(json.dumps([name, list(map(float, values)), target]), flush=True)
