"""Run every speed benchmark, and put each table in the place of its namesake in docs/speed.md.

python benchmarks/speed.py DATA [--cpu] [--repeats N]
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs/speed.md"
PARTS = ["command", "python", "spark", "service", "papers"]
TABLE = re.compile(r"^(\|[^|]*\|).*\n(?:\|.*\n)+", re.MULTILINE)


def replace_tables(page: str, printed: str) -> str:
    """A table is known by its first heading."""
    old = {table[1]: table[0] for table in TABLE.finditer(page)}
    for table in TABLE.finditer(printed):
        page = page.replace(old[table[1]], table[0])
    return page


if __name__ == "__main__":
    failed = []
    with tempfile.TemporaryDirectory() as models:
        for script in (HERE / f"speed_{part}.py" for part in PARTS):
            started = time.perf_counter()
            command = [sys.executable, script, "--keep", models, *sys.argv[1:]]
            ended = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
            print(f"{ended.stdout}\n{script.name} took {time.perf_counter() - started:.0f} s.", flush=True)
            if ended.returncode:
                failed.append(script.name)
            else:
                PAGE.write_text(replace_tables(PAGE.read_text("utf-8"), ended.stdout), "utf-8")
    sys.exit(f"These failed, so their tables are as they were: {', '.join(failed)}" if failed else 0)
