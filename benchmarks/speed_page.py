"""Run every speed benchmark, and put each table in the place of its namesake in docs/speed.md.

python benchmarks/speed_page.py DATA
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs/speed.md"
BENCHMARKS = ["speed", "speed_analysis", "speed_command", "speed_papers", "speed_service", "speed_spark"]
TABLE = re.compile(r"^(\|[^|]*\|).*\n(?:\|.*\n)+", re.MULTILINE)


def replace_tables(page: str, printed: str) -> str:
    """A table is known by its first heading."""
    old = {table[1]: table[0] for table in TABLE.finditer(page)}
    for table in TABLE.finditer(printed):
        page = page.replace(old[table[1]], table[0])
    return page


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as models:
        for name in BENCHMARKS:
            started = time.perf_counter()
            command = [sys.executable, HERE / f"{name}.py", "--keep", models, *sys.argv[1:]]
            printed = subprocess.check_output(command, encoding="utf-8")
            print(f"{printed}\n{name}.py took {time.perf_counter() - started:.0f} s.", flush=True)
            PAGE.write_text(replace_tables(PAGE.read_text("utf-8"), printed), "utf-8")
