"""The posts' pictures and videos as files, in both themes, and the HTML that shows them."""

import hashlib
import io
from collections.abc import Callable
from html import escape

import imageio_ffmpeg
import numpy as np
from PIL import Image

from tools import ROOT, pictures
from tools.parts import Figure

FOLDER = ROOT / "assets" / "media"


def dark_png(png: bytes) -> bytes:
    picture: Image.Image = Image.open(io.BytesIO(png))
    if picture.mode != "P":
        picture = Image.open(io.BytesIO(pictures.packed(pictures.opened(png))))
    palette = np.array(picture.getpalette(), np.uint8).reshape(-1, 3)
    picture.putpalette(pictures.for_the_dark(palette).tobytes())
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def dark_mp4(mp4: bytes) -> bytes:
    from lib.viz.replay import encode  # slow to load, and the filter needs only the file's name

    frames = imageio_ffmpeg.read_frames(ROOT / save(mp4, ".mp4"))
    about = next(frames)
    width, height = about["size"]
    pixels = (np.frombuffer(frame, np.uint8).reshape(height, width, 3) for frame in frames)
    return encode(map(pictures.for_the_dark, pixels), about["fps"])


def save(data: bytes, suffix: str, change: Callable[[bytes], bytes] = bytes) -> str:
    """Write a file that is named after its contents, and return its path from the site's root."""
    path = FOLDER / (hashlib.sha256(data).hexdigest()[:16] + suffix)
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        path.write_bytes(change(data))
    return path.relative_to(ROOT).as_posix()


def image(path: str, figure: Figure, theme: str) -> str:
    size = f'width="{figure.width}" height="{figure.height}"'
    tag = f'<img src="../{path}" alt="{escape(figure.alt)}" {size} loading="lazy">'
    return f'<a class="zoom {theme}" href="../{path}">{tag}</a>'


def video(path: str, poster: str, figure: Figure, theme: str) -> str:
    size = f'width="{figure.width}" height="{figure.height}"'
    playing = 'controls muted playsinline preload="none"'
    files = f'src="../{path}" poster="../{poster}"'
    tag = f'<video {playing} {files} {size} aria-label="{escape(figure.alt)}"></video>'
    return f'<div class="player {theme}" style="--width: {figure.width}px">{tag}</div>'


def shown(figure: Figure) -> str:
    """HTML for a page that is one folder below the root.

    What is drawn on white comes twice, with the classes `for-light` and `for-dark`.
    """
    stills = {"": save(figure.png, ".png")}
    if pictures.on_white(figure.png):
        stills = {"for-light": stills[""], "for-dark": save(figure.png, "-dark.png", dark_png)}
    if figure.mp4 is None:
        return "".join(image(path, figure, theme) for theme, path in stills.items())
    tags = []
    for theme, poster in stills.items():
        dark = theme == "for-dark"
        path = save(figure.mp4, "-dark.mp4", dark_mp4) if dark else save(figure.mp4, ".mp4")
        tags.append(video(path, poster, figure, theme))
    return "".join(tags)
