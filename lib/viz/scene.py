"""One picture of a flight: the sky, the land, the trails from the wing tips and the aircraft."""

import numpy as np

from lib.viz.airframe import WING_TIPS, draw_aircraft
from lib.viz.camera import NEAR, Camera
from lib.viz.canvas import Canvas, colours, ribbon
from lib.viz.land import Land
from lib.viz.motion import Motion, attitude_of
from lib.viz.sky import Sky

MIST = 0.025  # focal lengths above the horizon, in which the hills fade out
TRAIL_AGES = np.linspace(0, 0.6, 19)  # s
TRAIL_WIDTH = 0.7  # ft
TRAIL_COLOURS = colours("#ffd595", "#b5e0ff")


class Scene:
    """A flight over the land, for cameras with this `focal` length."""

    def __init__(
        self, motion: Motion, land: Land, size: tuple[int, int], focal: float, sun_bearing: float
    ) -> None:
        self.motion = motion
        self.canvas = Canvas(*size)
        self.sky = Sky(self.canvas, focal, sun_bearing)
        self.land = land

    def draw(self, time: float, camera: Camera) -> np.ndarray:
        """The picture as RGBA. The next call draws over it."""
        air = self.sky.air_seen_by(camera)
        self.canvas.pixels[:] = air
        self.sky.draw(camera)
        self.land.draw(self.canvas, camera)
        self.draw_haze(camera, air)
        positions = self.motion.position(time - TRAIL_AGES)
        attitudes = attitude_of(self.motion.angles(time - TRAIL_AGES))
        draw_aircraft(self.canvas, camera, positions[0], attitudes[0], self.sky.light)
        for tip, colour in zip(WING_TIPS, TRAIL_COLOURS, strict=True):
            self.draw_trail(camera, positions + attitudes @ tip, colour)
        return self.canvas.pixels

    def draw_haze(self, camera: Camera, air: np.ndarray) -> None:
        """Blend the far ground and the foot of the hills into the air."""
        rows = np.arange(self.canvas.height) + 0.5
        above = (camera.horizon - rows) / (MIST * camera.focal)
        share = self.land.haze(camera, rows) * np.clip(1 - above, 0, 1) ** 2
        top = np.argmax(share > 0)
        weight = np.round(256 * share[top:, None, None]).astype(np.uint16)
        pixels = self.canvas.pixels[top:]
        pixels[:] = (pixels * (256 - weight) + air[top:] * weight) >> 8

    def draw_trail(self, camera: Camera, points: np.ndarray, colour: np.ndarray) -> None:
        """A ribbon through the places where a wing tip has been, which fades with age."""
        pixels, depth = camera.project(points)
        along = np.gradient(pixels, axis=0)
        across = along[:, ::-1] * (1, -1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
        half_width = across * TRAIL_WIDTH / 2 * camera.focal / np.maximum(depth, NEAR)[:, None]
        pieces = ribbon(pixels - half_width, pixels + half_width)
        opacity = np.linspace(0.8, 0, len(pieces), endpoint=False)
        ahead = np.minimum(depth[:-1], depth[1:]) > NEAR
        for piece, share in zip(pieces[ahead], opacity[ahead], strict=True):
            self.canvas.fill(piece, (*colour, share))
