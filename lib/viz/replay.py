"""Small videos that play in Jupyter, in Colab and on the site, with no display needed."""

import base64
import io
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

import imageio_ffmpeg
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave
from numpy.typing import ArrayLike
from PIL import Image

from lib.viz.frames import to_rgb

QUALITY = ("-crf", "27", "-preset", "veryfast")
# Says how FFmpeg has converted the colours. Otherwise a browser guesses, from the picture's size.
SRGB = "setparams=color_primaries=bt709:color_trc=iec61966-2-1"
TRUE_COLOUR = ("-colorspace", "smpte170m", "-vf", SRGB)


def pixels(canvas: FigureCanvasAgg) -> np.ndarray:
    """A copy of what has been drawn, as RGB."""
    rgba = np.asarray(canvas.buffer_rgba())
    return np.dstack([rgba[:, :, channel] for channel in range(3)])  # quicker than copying a slice


def snapshot(fig: Figure) -> np.ndarray:
    """The figure as it stands, as one frame."""
    canvas = FigureCanvasAgg(fig)
    canvas.draw()
    fig.set_layout_engine("none")  # later frames keep this layout
    return pixels(canvas)


def encode(frames: Iterator[np.ndarray], fps: float, quality: Sequence[str] = QUALITY) -> bytes:
    """RGB or RGBA bytes, all of one size, as an H.264 file. `quality` holds FFmpeg's options."""
    first = next(frames)
    height, width = (size // 2 * 2 for size in first.shape[:2])  # H.264 needs even sizes
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "replay.mp4")
        writer = imageio_ffmpeg.write_frames(
            path,
            (width, height),
            pix_fmt_in="rgba" if first.shape[2] == 4 else "rgb24",
            fps=fps,
            codec="libx264",  # unless it is named, a trial video is made to find one
            quality=None,
            macro_block_size=2,
            output_params=[*quality, "-movflags", "+faststart"],
        )
        with closing(writer):
            writer.send(None)
            for frame in chain([first], frames):
                writer.send(np.ascontiguousarray(frame[:height, :width]))
        return path.read_bytes()


def encode_still(frame: np.ndarray) -> bytes:
    """RGB bytes as a PNG file."""
    png = io.BytesIO()
    imsave(png, np.ascontiguousarray(frame), format="png")
    return png.getvalue()


def encode_palette_still(frame: np.ndarray) -> bytes:
    """RGB or RGBA bytes as a PNG file of 256 colours, which keeps gradients small."""
    png = io.BytesIO()
    picture = Image.fromarray(frame).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(png, format="png")
    return png.getvalue()


class Video:
    """Frames as H.264 (`mp4`), with frame number `still` (`png`) for where video cannot play.

    Frames are grey, RGB or RGBA. They hold numbers from 0 to 255, or floats from 0 to 1. Those
    smaller than the largest get a white margin on the right and below.
    """

    def __init__(self, frames: Iterable[ArrayLike], fps: float = 25, still: int = -1) -> None:
        pictures = to_rgb(frames)
        if not 0.01 <= fps < np.inf:
            raise ValueError(f"fps is {fps}: pass the frames per second, at least 0.01.")
        if not -len(pictures) <= still < len(pictures):
            raise IndexError(f"still is {still}, but there are only {len(pictures)} frames.")
        self.mp4 = encode(iter(pictures), fps)
        self.png = encode_still(pictures[still])

    def __repr__(self) -> str:
        return "<Video>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        mp4, png = (base64.b64encode(data).decode() for data in (self.mp4, self.png))
        tag = '<video controls muted playsinline style="max-width:100%"'
        return {"text/html": f'{tag} src="data:video/mp4;base64,{mp4}"></video>', "image/png": png}


class Animation(Video):
    """A video of a figure, with a frame after `show(step)` for each of the `steps`.

    Only the `moving` artists may change. They are drawn in the order given, over the rest of the
    figure, which is drawn once. Each frame is encoded while the next is drawn.
    """

    def __init__(
        self,
        fig: Figure,
        moving: Sequence[Artist],
        show: Callable[[int], None],
        steps: Sequence[int],
        fps: float,
        still: int = -1,
    ) -> None:
        for artist in moving:
            artist.set_animated(True)  # which leaves it out of the figure's own drawing
        show(steps[0])
        canvas = FigureCanvasAgg(fig)
        canvas.draw()
        background = canvas.copy_from_bbox(fig.bbox)

        def frame(step: int) -> np.ndarray:
            show(step)
            canvas.restore_region(background)
            for artist in moving:
                artist.draw(canvas.get_renderer())
            return pixels(canvas)

        self.mp4 = encode(map(frame, steps), fps)
        self.png = encode_still(frame(steps[still]))
