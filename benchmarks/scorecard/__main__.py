"""Score every job on every shared set: `python benchmarks/scorecard DATA`.

Each figure is a mean over seeds or samples, with its standard error. A job is a module of jobs/ with a
function `figures(data)`. It should use Ghirbal's public names alone, so that it can score any commit.
"""

import argparse
import hashlib
import io
import json
import os
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from figures import Figure, standard_error, with_noise

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CACHE = ROOT / ".cache" / "scorecard"
JOBS = sorted(path.stem for path in HERE.glob("jobs/[!_]*.py"))
# A change of this many standard errors is marked as more than noise.
BEYOND_NOISE = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of shared sets")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--commit", help="score this commit, and not the working tree")
    parser.add_argument("--against", metavar="COMMIT", help="also score this commit, and show each change")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="how many jobs run at once")
    options = parser.parse_args()
    data, source = options.data.resolve(), checked_out(options.commit) if options.commit else ROOT / "src"
    earlier_source = checked_out(options.against) if options.against else None

    def report(job: str) -> tuple[str, str]:
        started = time.perf_counter()
        figures, failure = scored(job, data, source)
        title = f"\n### {job} ({time.perf_counter() - started:.0f} s)\n\n"
        if earlier_source is None:
            return title + table(figures), failure
        earlier, stopped = scored(job, data, earlier_source)
        lacks = f"\n\n{options.against} stopped at: {stopped.splitlines()[-1]}" if stopped else ""
        return title + comparison(figures, earlier, options.against) + lacks, failure

    failed = False
    with ThreadPoolExecutor(options.workers) as pool:
        for text, failure in pool.map(report, options.only):
            print(text, failure, sep="\n", end="", flush=True)
            failed |= bool(failure)
    sys.exit(failed)


def checked_out(commit: str) -> Path:
    """A commit's source, unpacked into the cache."""
    tree = git("rev-parse", f"{commit}:src").decode().strip()
    if not (source := CACHE / tree).exists():
        zipfile.ZipFile(io.BytesIO(git("archive", "--format=zip", "-0", tree))).extractall(source)
    return source


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout


def scored(job: str, data: Path, source: Path) -> tuple[list[Figure], str]:
    """A job's figures, and the error that stopped it, if any. Those of a commit are kept for next time."""
    inputs = [HERE / "jobs" / f"{job}.py", *HERE.glob("jobs/_*.py"), *HERE.parent.glob("texts/*")]
    version = hashlib.sha256(b"".join([bytes(data), *map(Path.read_bytes, sorted(inputs))])).hexdigest()
    kept = source / f"{job}.{version[:16]}.jsonl"
    if kept.exists():
        lines, failure = kept.read_text("utf-8"), ""
    else:
        # One thread each, since the jobs already share out the cores.
        environment = {"PYTHONPATH": f"{source}{os.pathsep}{HERE.parent}", "OMP_NUM_THREADS": "1"}
        command = [sys.executable, HERE / "worker.py", job, data]
        ended = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
        lines, failure = ended.stdout, ""
        if ended.returncode:
            failure = ended.stderr or f"Exit code {ended.returncode}\n"
        elif source.is_relative_to(CACHE):
            kept.write_text(lines, "utf-8")
    return [Figure(*json.loads(line)) for line in lines.splitlines()], failure


def table(figures: list[Figure]) -> str:
    rows = [f"| {name} | {with_noise(values)} | {target} |" for name, values, target in figures]
    return "\n".join(["| | Score | Target |", "|---|--:|--:|", *rows])


def comparison(figures: list[Figure], earlier: list[Figure], commit: str) -> str:
    before = {figure.name: figure.values for figure in earlier}
    rows = [f"| | Score | {commit} | Change | Target |", "|---|--:|--:|--:|--:|"]
    for name, values, target in figures:
        old = change = ""
        if name in before:
            changes = np.subtract(values, before[name]).tolist()
            old, change = with_noise(before[name]), with_noise(changes, "+")
            if len(changes) > 1 and abs(np.mean(changes)) > BEYOND_NOISE * standard_error(changes):
                change = f"**{change}**"
        rows.append(f"| {name} | {with_noise(values)} | {old} | {change} | {target} |")
    return "\n".join(rows)


main()
