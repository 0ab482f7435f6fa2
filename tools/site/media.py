"""Pictures and videos that are embedded in the posts, as files for the site."""

import base64
import hashlib
import html
import io
import re

from nbformat import NotebookNode
from PIL import Image

from tools import lessons

FOLDER = lessons.ROOT / "assets" / "media"
EMBEDDED = re.compile(r"!\[(.*)\]\(data:image/png;base64,([^)]+)\)")  # its alt text, and its data


def smaller(png: bytes) -> bytes:
    """The picture in 256 colours, which a chart does not miss, at well under half the size."""
    picture, file = Image.open(io.BytesIO(png)).convert("RGB"), io.BytesIO()
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(file, "PNG", optimize=True)
    return file.getvalue()


def save(encoded: str, suffix: str, up: str = "") -> str:
    """Write base64 data to a file named after its contents, and return its address.

    `up` leads from the page to the site's root, so that the site works under any path.
    """
    data = base64.b64decode(encoded)
    path = FOLDER / (hashlib.sha256(data).hexdigest()[:16] + suffix)
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        path.write_bytes(smaller(data) if suffix == ".png" else data)
    return f"{up}assets/media/{path.name}"


def raw(text: str) -> str:
    """HTML that Quarto passes through untouched."""
    return f"```{{=html}}\n{text}\n```\n"


def image(address: str, alt: str) -> str:
    return f'<img src="{address}" alt="{html.escape(alt)}">'


def tag(cell: NotebookNode, up: str = "", loop: bool = False) -> str | None:
    """The cell's replay or figure as a <video> or <img> that points at files, if it has one."""
    shown = [output.data for output in cell.get("outputs", []) if "data" in output]
    if not any("image/png" in data for data in shown):
        return None
    alt = lessons.options(cell)["fig-alt"].strip()
    still = save(lessons.picture(cell), ".png", up)
    if found := re.search(r'video/mp4;base64,([^"]+)', shown[-1].get("text/html", "")):
        files = f'src="{save(found[1], ".mp4", up)}" poster="{still}"'
        playing = 'controls muted playsinline preload="none"' + " loop" * loop
        return f'<video {playing} {files} aria-label="{html.escape(alt)}"></video>'
    return image(still, alt)
