"""An evening sky, with what is too far away to come closer: the sun, clouds and hills."""

import numpy as np
from PIL import Image

from lib.viz.camera import Camera
from lib.viz.canvas import Canvas, colours

# The colour of the air, by height above the horizon in focal lengths. Below it, that is the haze.
AIR = {
    -0.30: "#3a6070",
    -0.10: "#5b7a8c",
    -0.03: "#8590a4",
    0.00: "#a49db0",
    0.025: "#efbd98",
    0.05: "#eebb9a",
    0.10: "#b7a3ac",
    0.16: "#6f89b0",
    0.28: "#33588a",
    0.55: "#172f52",
}
GLOW, SUN, CLOUD = colours("#ffc862", "#fff6d8", "#f6d0b4")
SUN_ELEVATION = 0.072  # rad
SUN_RADIUS = 0.017
LIGHT_ELEVATION = 0.6  # higher than the sun that is drawn, which would leave the wings dull
RIDGES = [(0.062, "#a893a8"), (0.046, "#837ea0"), (0.028, "#5a688c")]  # rad high, and colour
CLOUDS = 18
WIDEST = 1.2  # rad to either side: nothing beyond this is in any camera's picture
COARSE = 4  # pixels to each one that is worked out for the gradient


def gradient(width: int, height: int, focal: float) -> np.ndarray:
    """The air as RGBA, with the horizon across the middle and the sun's glow above the centre."""
    right = np.linspace(-0.5, 0.5, width // COARSE) * width / focal
    up = np.linspace(0.5, -0.5, height // COARSE) * height / focal
    channels = [np.interp(up, list(AIR), channel) for channel in colours(*AIR.values()).T]
    air = np.column_stack(channels)[:, None]
    above_sun = up[:, None] - SUN_ELEVATION
    wide = np.exp(-((right / 0.42) ** 2) - ((above_sun + 0.025) / 0.075) ** 2)[..., None]
    close = np.exp(-np.hypot(right, above_sun) / 0.05)[..., None]
    air = air + 0.7 * wide * (GLOW - air)
    air = air + 0.9 * close * (SUN - air)
    small = Image.fromarray((255 * air).round().astype(np.uint8))
    return np.asarray(small.resize((width, height), Image.Resampling.BILINEAR).convert("RGBA"))


def ridge(rng: np.random.Generator, bearings: np.ndarray) -> np.ndarray:
    """A skyline between 0 and 1 that joins up with itself after a full turn."""
    heights = np.zeros_like(bearings)
    for peaks in (23, 61, 150, 300):
        knots = np.linspace(0, 2 * np.pi, peaks, endpoint=False)
        heights += np.interp(bearings, knots, rng.random(peaks), period=2 * np.pi) / peaks**0.6
    return np.interp(heights, (heights.min(), heights.max()), (0.3, 1))


def cloud(rng: np.random.Generator) -> np.ndarray:
    """The bearings and elevations round a long, thin cloud."""
    along = np.linspace(-1, 1, 17)
    length = rng.uniform(0.06, 0.17)
    lumps = 1 + 0.35 * np.sin(rng.uniform(4, 7) * along + rng.uniform(0, 2 * np.pi))
    top = 0.085 * length * (1 - along**2) * lumps
    base = -0.015 * length * (1 - along**2)
    bearings = rng.uniform(0, 2 * np.pi) + length * np.concatenate([along, along[::-1]])
    return np.array([bearings, rng.uniform(0.08, 0.25) + np.concatenate([top, base[::-1]])])


def light_from(bearing: float) -> np.ndarray:
    """The unit vector, in earth axes, towards the light that falls on the aircraft."""
    level = np.cos(LIGHT_ELEVATION) * np.array([np.cos(bearing), np.sin(bearing)])
    return np.append(level, -np.sin(LIGHT_ELEVATION))


class Sky:
    """The sky for one size of picture and one focal length, with the sun at `sun_bearing`."""

    def __init__(self, canvas: Canvas, focal: float, sun_bearing: float, seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        self.canvas = canvas
        self.sun_bearing = sun_bearing
        self.light = light_from(sun_bearing)
        # The glow dies away within a focal length, so a window at either end holds plain air.
        self.air = gradient(2 * (canvas.width + round(focal)), 2 * canvas.height, focal)
        self.bearings = np.linspace(0, 2 * np.pi, 600, endpoint=False)
        self.ridges = [(top * ridge(rng, self.bearings), *colours(name)) for top, name in RIDGES]
        self.clouds = np.array([cloud(rng) for _ in range(CLOUDS)])

    def air_seen_by(self, camera: Camera) -> np.ndarray:
        """The window of the gradient that fills this camera's picture."""
        height, width = self.canvas.height, self.canvas.width
        aside = np.clip(camera.off_centre(self.sun_bearing), -WIDEST, WIDEST)
        sun = camera.project_sky(camera.heading + aside, np.array(SUN_ELEVATION))
        room = self.air.shape[1] - width
        left = round(np.clip(self.air.shape[1] / 2 - sun[0], 0, room))
        top = round(np.clip(height - camera.horizon, 0, height))
        return self.air[top : top + height, left : left + width]

    def draw(self, camera: Camera) -> None:
        """Paint the sun, the clouds and the hills."""
        if abs(camera.off_centre(self.sun_bearing)) < WIDEST:
            centre = camera.project_sky(np.array(self.sun_bearing), np.array(SUN_ELEVATION))
            self.canvas.disc(centre, SUN_RADIUS * camera.focal, SUN)

        ahead = self.clouds[abs(camera.off_centre(self.clouds[:, 0, 0])) < WIDEST]
        self.canvas.fill_all(camera.project_sky(ahead[:, 0], ahead[:, 1]), (*CLOUD, 0.5))

        aside = camera.off_centre(self.bearings)
        left_to_right = np.argsort(aside)
        shown = left_to_right[abs(aside[left_to_right]) < WIDEST]
        for heights, colour in self.ridges:
            skyline = camera.project_sky(self.bearings[shown], heights[shown])
            foot = [(skyline[-1, 0], camera.horizon), (skyline[0, 0], camera.horizon)]
            self.canvas.fill(np.vstack([skyline, foot]), colour)
