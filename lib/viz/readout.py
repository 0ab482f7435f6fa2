"""The instruments over a replay: four numbers and a map, large enough to read on a phone."""

from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lib.viz.canvas import Canvas, colours, turn
from lib.viz.motion import Motion

PANEL = "#0e1b2a"
LABEL = "#b4c6da"
MAP_BACKGROUND, ROUTE, FLOWN, MARKER_PAINT = colours(PANEL, "#6d829a", "#f0a830", "white")
# Sizes are in pixels.
MARGIN = 10
BAR_HEIGHT = 32
BASELINE = 23
COLUMNS = {"time": MARGIN, "heading": 146, "height": 310, "bank": 502}
LABEL_FONT = ("DejaVuSans.ttf", 17)
VALUE_FONT = ("DejaVuSans-Bold.ttf", 20)
WORD_SPACE = 7
MAP_RADIUS = 48
MAP_POINTS = 100
SMALLEST_MAP = 500  # ft from its middle to its edge
MARKER = np.array([(0, -9), (6.5, 7), (0, 3.5), (-6.5, 7)])  # an arrowhead that points up


@cache
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    """One of the typefaces that come with Matplotlib."""
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), size)


def signed(value: float) -> str:
    """The nearest whole number, with its sign unless it is zero."""
    return f"{round(value):+,}".replace("-", "−") if round(value) else "0"


def readings(motion: Motion, time: float) -> dict[str, str]:
    """What the instruments say. Angles count on past 180°, as they do in the states."""
    heading, _, bank = np.degrees(motion.angles(time))
    side = " R" if bank > 0 else " L"
    return {
        "time": f"{time:.1f} s",
        "heading": f"{signed(heading)}°",
        "height": f"{signed(-motion.position(time)[2])} ft",
        "bank": f"{abs(round(bank))}°{side}" if round(bank) else "0°",
    }


def tag(text: str) -> np.ndarray:
    """A label on a panel of its own, as RGBA."""
    width = round(font(*LABEL_FONT).getlength(text)) + 2 * MARGIN
    panel = Image.new("RGBA", (width, BAR_HEIGHT), PANEL)
    ImageDraw.Draw(panel).text((MARGIN, BASELINE), text, "white", font(*LABEL_FONT), anchor="ls")
    return np.asarray(panel)


class Numbers:
    """A bar across the top of the canvas, and a tag at the foot if the video is speeded up."""

    def __init__(self, canvas: Canvas, motion: Motion, speed_up: int) -> None:
        self.canvas = canvas
        self.motion = motion
        self.labelled = Image.new("RGBA", (canvas.width, BAR_HEIGHT), PANEL)
        self.starts = {}
        pen = ImageDraw.Draw(self.labelled)
        for name, left in COLUMNS.items():
            pen.text((left, BASELINE), name, LABEL, font(*LABEL_FONT), anchor="ls")
            self.starts[name] = left + round(pen.textlength(name, font(*LABEL_FONT))) + WORD_SPACE
        self.read(motion.start)
        self.tag = tag(f"{speed_up}× speed") if speed_up > 1 else None

    def read(self, time: float) -> None:
        """Bring the numbers up to date."""
        bar = self.labelled.copy()
        pen = ImageDraw.Draw(bar)
        for name, value in readings(self.motion, time).items():
            pen.text((self.starts[name], BASELINE), value, "white", font(*VALUE_FONT), anchor="ls")
        self.bar = np.asarray(bar)

    def draw(self) -> None:
        self.canvas.pixels[:BAR_HEIGHT] = self.bar
        if self.tag is not None:
            self.canvas.pixels[-BAR_HEIGHT:, : self.tag.shape[1]] = self.tag


class Map:
    """The track from above, in a disc at the bottom right of the canvas. North is up."""

    def __init__(self, canvas: Canvas, motion: Motion) -> None:
        self.canvas = canvas
        self.motion = motion
        self.centre = np.array([canvas.width, canvas.height]) - MAP_RADIUS - MARGIN
        track = motion.track[:, :2]
        self.middle = (track.min(axis=0) + track.max(axis=0)) / 2
        reach = np.hypot(*(track - self.middle).T).max()
        self.scale = (MAP_RADIUS - MARGIN) / max(reach, SMALLEST_MAP)
        self.times = np.linspace(motion.start, motion.end, MAP_POINTS)
        self.route = self.place(motion.position(self.times))

    def place(self, positions: np.ndarray) -> np.ndarray:
        north, east = ((positions[..., :2] - self.middle) * self.scale).T
        return self.centre + np.stack([east, -north], axis=-1)

    def draw(self, time: float) -> None:
        here = self.place(self.motion.position(time))
        self.canvas.disc(self.centre, MAP_RADIUS, MAP_BACKGROUND)
        self.canvas.line(self.route, ROUTE, 2)
        self.canvas.line(np.vstack([self.route[self.times <= time], here]), FLOWN, 3)
        heading = self.motion.angles(time)[0]
        self.canvas.fill(here + MARKER @ turn(heading), MARKER_PAINT)
