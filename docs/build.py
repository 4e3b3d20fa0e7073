"""Make the tables and pictures of the README and the docs from the files in data/results/.

    python docs/build.py [--check]

A table stands between <!-- table NAME --> and <!-- end -->, and NAME is a function in
comparisons.py or tables.py.
"""

import re
import sys
from pathlib import Path

import comparisons
import figures
import tables

ROOT = Path(__file__).parents[1]
SLOT = re.compile(r"(<!-- table (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def filled(slot: re.Match[str]) -> str:
    name, *arguments = slot[2].split()
    table = getattr(comparisons, name, None) or getattr(tables, name)
    return f"{slot[1]}\n{table(*arguments)}\n\n{slot[3]}"


def main() -> None:
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        old = page.read_text(encoding="utf-8")
        if (new := SLOT.sub(filled, old)) == old:
            continue
        if "--check" in sys.argv:
            sys.exit(f"{page.name} is stale: run python docs/build.py")
        page.write_text(new, encoding="utf-8")
    if "--check" not in sys.argv:
        figures.draw(ROOT / "docs")


if __name__ == "__main__":
    main()
