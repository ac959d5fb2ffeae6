"""check_layers.py [ROOT]: fails if a directory includes a header from a layer above its own.

The layers of a source tree are totally ordered, so a tree that passes has no include cycle
between its directories.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The directories of each source tree, lowest layer first.
LAYERS = {
    "core/src": ["base", "grid", "index", "terrain", "path", "query", "agents", "scene"],
    "server/src": ["base", "state", "request", "handlers", "dispatch", "net", "http", "process"],
}
INCLUDE_DIRECTIVE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def get_layer(tree: Path, file: Path) -> str:
    """Returns the directory of `tree` that contains `file`, or "." if `file` is at its top."""
    directories = file.relative_to(tree).parts[:-1]
    return directories[0] if directories else "."


def find_includes(tree: Path, file: Path) -> Iterator[tuple[int, Path]]:
    """Yields the line number and the path of each header of `tree` that `file` includes."""
    for line_number, line in enumerate(file.read_text().splitlines(), 1):
        if directive := INCLUDE_DIRECTIVE.match(line):
            candidates = [(base / directive[1]).resolve() for base in (file.parent, tree)]
            header = next((path for path in candidates if path.is_file()), None)
            if header and header.is_relative_to(tree):
                yield line_number, header


def find_violations(tree: Path, layers: list[str]) -> Iterator[str]:
    # A file at the top of the tree, such as main.c, is above every layer.
    ranks = {layer: rank for rank, layer in enumerate([*layers, "."])}
    files = sorted(tree.rglob("*.[ch]"))
    if not files:
        yield f"{tree}: contains no C source"
    for file in files:
        layer = get_layer(tree, file)
        if layer not in ranks:
            yield f"{file}: the directory {layer} is missing from LAYERS in {Path(__file__).name}"
            continue
        for line_number, header in find_includes(tree, file):
            if ranks.get(get_layer(tree, header), 0) > ranks[layer]:
                yield (f"{file}:{line_number}: layer {layer} includes {header.relative_to(tree)}, "
                       "which is in a higher layer")


def main() -> int:
    root = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    violations = [violation for tree, layers in LAYERS.items()
                  for violation in find_violations(root / tree, layers)]
    for violation in violations:
        print(violation)
    return bool(violations)


if __name__ == "__main__":
    sys.exit(main())
