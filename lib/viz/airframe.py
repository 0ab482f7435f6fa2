"""A Lockheed P2V-7 in flat faces: 92 ft long, and 104 ft across its tip tanks.

Lengths are in feet, in body axes: x forward, y right and z down.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lib.viz.camera import Camera
from lib.viz.canvas import Canvas, circle, colours
from lib.viz.charts import ORANGE

WHITE, SILVER, NAVY, GLASS = colours("#f7f6f2", "#eceef0", "#2a4160", "#16283f")
LEFT_PAINT, RIGHT_PAINT = colours(ORANGE, "#1689dc")
SUNLIGHT = np.array([0.44, 0.30, 0.10])
SKYLIGHT = np.array([0.72, 0.78, 0.89])
GROUNDLIGHT = np.array([0.60, 0.64, 0.73])
PROPELLER_BLUR = (1, 0.96, 0.88, 0.2)

DIHEDRAL = 0.06  # how much the wing rises for each foot of span
ENGINE_Y = 13.5
TANK_Y = 50.3
WING_TIPS = np.array([(-8.5, side * TANK_Y, -DIHEDRAL * TANK_Y) for side in (-1, 1)])


class Part(NamedTuple):
    """Four-cornered faces that enclose a roughly convex solid, and the paint on each."""

    faces: np.ndarray
    normals: np.ndarray
    paints: np.ndarray

    def where(self, keep: np.ndarray) -> "Part":
        return Part(self.faces[keep], self.normals[keep], self.paints[keep])


class Split(NamedTuple):
    """What lies on either side of the plane `normal` · p = `offset`.

    Nothing on the far side of a plane can hide anything on the near side. That gives an order in
    which to paint the parts, from wherever they are seen.
    """

    normal: tuple[float, float, float]
    offset: float
    under: "Part | Split"
    over: "Part | Split"


def skin(rings: np.ndarray, paints: Sequence[np.ndarray]) -> Part:
    """Join each ring of points to the next. `paints` has one colour for each bay, or for all."""
    turned = np.roll(rings, -1, axis=1)
    faces = np.stack([rings[:-1], turned[:-1], turned[1:], rings[1:]], axis=2)
    normals = np.cross(faces[:, :, 2] - faces[:, :, 0], faces[:, :, 3] - faces[:, :, 1])
    outwards = faces.mean(axis=2) - faces.mean(axis=(1, 2))[:, None]
    normals *= np.sign((normals * outwards).sum())
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    painted = np.broadcast_to(np.array(paints)[:, None], normals.shape)
    return Part(faces.reshape(-1, 4, 3), normals.reshape(-1, 3), painted.reshape(-1, 3).copy())


def body(
    stations: Sequence[tuple[float, float, float, float]],
    paints: Sequence[np.ndarray],
    y: float = 0,
    sides: int = 8,
) -> Part:
    """A rounded body. A station is its x, the z of its centre, its half-width and half-height."""
    cos, sin = circle(sides).T
    x, z, across, up = np.array(stations).T[:, :, None]
    rings = np.broadcast_arrays(x, y + across * cos, z + up * sin)
    return skin(np.stack(rings, axis=2), paints)


def aerofoil(
    stations: Sequence[tuple[float, float, float, float]],
    paints: Sequence[np.ndarray],
    thickness: tuple[float, float, float],
) -> Part:
    """A wing or a fin. A station is the x, y and z of its leading edge, and its chord."""
    bulge = np.array(thickness) / 2
    crest = np.array([-0.3, 0, 0])
    section = np.array([(0, 0, 0), crest + bulge, (-1, 0, 0), crest - bulge])
    table = np.array(stations)[:, None]
    return skin(table[..., :3] + table[..., 3:] * section, paints)


def fuselage() -> Split:
    hull = body(
        [
            (33, 1.0, 0.3, 0.3),
            (31.5, 0.9, 1.8, 1.9),
            (28, 0.6, 2.9, 3.3),
            (20, 0.2, 3.7, 4.6),
            (-9, 0.2, 3.7, 4.6),
            (-28, -0.8, 2.6, 3.3),
            (-46, -2.2, 1.2, 1.5),
            (-59, -2.5, 0.35, 0.35),  # the boom that holds its magnetic detector
        ],
        [GLASS, GLASS, WHITE, WHITE, WHITE, WHITE, NAVY],
        sides=10,
    )
    hull.paints[hull.normals[:, 2] > 0.1] = NAVY
    canopy = body(
        [(25.5, -3.2, 1, 0.2), (22, -4, 2.3, 2.1), (18.5, -4.2, 2.3, 2), (11, -4.1, 0.5, 0.1)],
        [GLASS, GLASS, WHITE],
        sides=6,
    )
    fin = aerofoil(
        [
            (-21, 0, -4.2, 26),
            (-32, 0, -7, 15.5),
            (-36, 0, -16, 10.4),
            (-37.3, 0, -19, 8.6),
            (-39, 0, -21, 5.6),
            (-41, 0, -21.6, 1.5),
        ],
        [WHITE, WHITE, NAVY, NAVY, NAVY],
        thickness=(0, 0.1, 0),
    )
    above = Split((1, 0, 0), 0, fin, canopy.where(canopy.normals[:, 2] < 0.1))
    return Split((0, 0, 1), -3, above, hull)


def wing(side: int, tip_paint: np.ndarray) -> Split:
    """The left (-1) or right (1) wing, with its engine, its tank and its half of the tailplane."""
    plan = [(8, 3.6, 14.5), (7.6, 18, 13), (5.8, 38, 8.6), (4.8, 48.8, 6.2)]
    panel = aerofoil(
        [(x, side * y, -DIHEDRAL * y, chord) for x, y, chord in plan],
        [SILVER, SILVER, tip_paint],
        thickness=(0, 0, 0.13),
    )
    z = -DIHEDRAL * ENGINE_Y
    nacelle = body(
        [(21.5, z, 0.1, 0.1), (19, z, 1, 1), (18.8, z, 2.3, 2.3), (15, z, 2.8, 2.9)]
        + [(5, z, 2.6, 2.8), (-6, z, 0.5, 0.4)],
        [SILVER, GLASS, NAVY, WHITE, WHITE],
        y=side * ENGINE_Y,
    )
    z = -DIHEDRAL * TANK_Y
    tank = body(
        [(11, z, 0.1, 0.1), (8, z, 1.6, 1.6), (-1, z, 1.7, 1.7), (-8.5, z, 0.1, 0.1)],
        [tip_paint],
        y=side * TANK_Y,
        sides=6,
    )
    tailplane = aerofoil(
        [(-35.5, side * 1.7, -2.2, 10.5), (-39, side * 16, -3.2, 5.6), (-41, side * 17.5, -3.3, 2)],
        [SILVER],
        thickness=(0, 0, 0.1),
    )
    wing_plane = (0, side * DIHEDRAL, 1)
    upper = nacelle.normals[:, 2] < 0
    lower_half = Split(wing_plane, 0, panel, nacelle.where(~upper))
    with_engine = Split(wing_plane, 0, nacelle.where(upper), lower_half)
    with_tank = Split((0, side, 0), 48.8, with_engine, tank)
    return Split((1, 0, 0), -20, tailplane, with_tank)


AIRFRAME = Split(
    (0, 1, 0), -3, wing(-1, LEFT_PAINT), Split((0, 1, 0), 3, fuselage(), wing(1, RIGHT_PAINT))
)
DISC = 7 * np.insert(circle(28), 0, 0, axis=1)
PROPELLERS = np.array([DISC + (19.8, side * ENGINE_Y, -DIHEDRAL * ENGINE_Y) for side in (-1, 1)])


def far_first(solid: Part | Split, eye: np.ndarray) -> list[Part]:
    """The parts, in an order in which none hides a later one from `eye`."""
    if isinstance(solid, Part):
        return [solid]
    under = far_first(solid.under, eye)
    over = far_first(solid.over, eye)
    return under + over if eye @ solid.normal > solid.offset else over + under


def light_on(normals: np.ndarray, sun: np.ndarray) -> np.ndarray:
    """The red, green and blue light that falls on faces with these normals, in earth axes."""
    skyward = (1 - normals[:, 2:]) / 2
    sunward = np.clip(0.3 + 0.7 * normals @ sun, 0, 1)[:, None]
    return skyward * SKYLIGHT + (1 - skyward) * GROUNDLIGHT + sunward * SUNLIGHT


def draw_aircraft(
    canvas: Canvas, camera: Camera, position: np.ndarray, attitude: np.ndarray, sun: np.ndarray
) -> None:
    """Paint the aircraft over the blur of its propellers. `sun` points towards the light."""
    eye = (camera.position - position) @ attitude
    parts = far_first(AIRFRAME, eye)
    whole = Part(*map(np.concatenate, zip(*parts, strict=True)))
    rank = np.repeat(np.arange(len(parts)), [len(part.faces) for part in parts])
    to_eye = eye - whole.faces.mean(axis=1)
    order = np.lexsort([-np.linalg.norm(to_eye, axis=1), rank])
    facing = (to_eye * whole.normals).sum(axis=1) > 0
    seen = whole.where(order[facing[order]])

    canvas.fill_all(camera.project(position + PROPELLERS @ attitude.T)[0], PROPELLER_BLUR)
    corners, _ = camera.project(position + seen.faces @ attitude.T)
    lit = seen.paints * light_on(seen.normals @ attitude.T, sun)
    canvas.facets(corners, lit.clip(0, 1))
