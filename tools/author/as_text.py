"""Print a notebook as text, for `git diff`. A picture or a video becomes its fingerprint.

Git runs this file by its path, on any version of a post, so it needs only the standard library.
"""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

ENCODED = re.compile(r"[A-Za-z0-9+/=]{400,}")


def lines(notebook: dict) -> Iterator[str]:
    for cell in notebook["cells"]:
        yield " ".join(["####", cell["cell_type"], *cell["metadata"].get("tags", [])])
        yield "".join(cell["source"])
        for output in cell.get("outputs", []):
            for shown in [output.get("text", ""), *output.get("data", {}).values()]:
                yield from (f">>> {line}" for line in "".join(shown).splitlines())
        yield ""


def fingerprint(encoded: re.Match[str]) -> str:
    return f"<{hashlib.sha256(encoded[0].encode()).hexdigest()[:8]}>"


if __name__ == "__main__":
    text = Path(sys.argv[1]).read_text("utf-8")
    with suppress(json.JSONDecodeError):  # one with a merge conflict is shown as it is
        text = "\n".join(lines(json.loads(text)))
    sys.stdout.buffer.write(ENCODED.sub(fingerprint, text).encode("utf-8"))
