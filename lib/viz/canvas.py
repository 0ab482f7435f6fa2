"""Anti-aliased shapes on an array of pixels, by Matplotlib's rasteriser without a figure."""

from collections.abc import Iterable

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

Colour = Iterable[float]  # red, green, blue and perhaps opacity, each from 0 to 1
SEAM = 0.6  # pixels


def colours(*names: str) -> np.ndarray:
    """One row of red, green and blue for each name."""
    return np.array([to_rgb(name) for name in names])


def circle(corners: int) -> np.ndarray:
    """Points spaced evenly round the unit circle."""
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def turn(angle: float) -> np.ndarray:
    """`points @ turn(angle)` turns rows of points from their first axis towards their second."""
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def ribbon(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The four-cornered pieces between two edges."""
    return np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1)


class Canvas:
    """A picture, in `pixels` as RGBA. A point is a column and a row, counted from the top left."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.renderer = RendererAgg(width, height, dpi=72)  # so that line widths are in pixels
        self.pixels = np.asarray(self.renderer.buffer_rgba())
        self.flip = Affine2D().scale(1, -1).translate(0, height).frozen()
        self.brush = self.renderer.new_gc()
        self.brush.set_snap(False)
        self.brush.set_linewidth(0)
        self.pen = self.renderer.new_gc()
        self.pen.set_snap(False)
        self.pen.set_joinstyle("bevel")

    def fill(self, corners: np.ndarray, colour: Colour) -> None:
        """Fill one polygon."""
        self.renderer.draw_path(self.brush, Path(corners), self.flip, tuple(colour))

    def fill_all(self, polygons: np.ndarray, colour: Colour) -> None:
        """Fill many polygons as one shape, which is quicker and leaves no seams between them."""
        codes = np.full(polygons.shape[:2], Path.LINETO)
        codes[:, 0] = Path.MOVETO
        path = Path(polygons.reshape(-1, 2), codes.ravel())
        self.renderer.draw_path(self.brush, path, self.flip, tuple(colour))

    def disc(self, centre: np.ndarray, radius: float, colour: Colour) -> None:
        self.fill(centre + radius * circle(40), colour)

    def line(self, points: np.ndarray, colour: Colour, width: float) -> None:
        """Draw an opaque line through the points."""
        red, green, blue = colour
        self.pen.set_foreground((red, green, blue))
        self.pen.set_linewidth(width)
        self.renderer.draw_path(self.pen, Path(points), self.flip)

    def facets(self, polygons: np.ndarray, paints: np.ndarray) -> None:
        """Fill each polygon in turn. A thin outline closes the seams between neighbours."""
        self.pen.set_linewidth(SEAM)
        closed = np.concatenate([polygons, polygons[:, :1]], axis=1)
        for corners, (red, green, blue) in zip(closed, paints.tolist(), strict=True):
            paint = (red, green, blue, 1.0)
            self.pen.set_foreground(paint, isRGBA=True)
            self.renderer.draw_path(self.pen, Path(corners), self.flip, paint)
