"""Writing measured tables into the manual."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from certcheck.runtime.files import whole_file

ROOT = Path(__file__).parents[1]
PERFORMANCE = ROOT / "docs" / "performance.md"


def machine() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = found[1] if found else platform.processor() or platform.machine()
    return f"{processor} ({os.cpu_count()} cores, {platform.system()})"


def markdown(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Each line is also printed as soon as its row is measured."""
    lines = [f"| {' | '.join(heading)} |\n|---|{'--:|' * (len(heading) - 1)}"]
    print(lines[0], flush=True)
    for row in rows:
        lines.append(f"| {' | '.join(map(str, row))} |")
        print(lines[-1], flush=True)
    return "\n".join(lines)


def write_table(page: Path, table: str, name: str = "race") -> None:
    """Replace what stands between the table's markers, or add them at the end."""
    start, end = f"<!-- {name} table: start -->", f"<!-- {name} table: end -->"
    before, _, rest = (page.read_text("utf-8") if page.exists() else "").partition(start)
    after = rest.partition(end)[2] or "\n"
    with whole_file(page) as stream:
        stream.write(f"{before}{start}\n{table}\n{end}{after}".encode())
