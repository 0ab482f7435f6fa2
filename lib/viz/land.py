"""Flat farmland with rivers: one seeded square, repeated without end.

Places on the ground are measured in blocks. A block holds one to three fields.
"""

import numpy as np

from lib.viz.camera import Camera
from lib.viz.canvas import Canvas, colours, ribbon, turn

CLEARANCE = 1500  # ft: the least height above the ground, of which the simulators know nothing
SHARES = [0.22, 0.2, 0.18, 0.14, 0.1, 0.07, 0.09]  # of the fields, for each crop
BANK, WATER = colours("#2f5a49", "#6fa3c6")
RIVERS = 4
GRAIN = 0.5  # rad between the fields' edges and north
TO_EARTH = turn(GRAIN)


def fields(blocks: int, rng: np.random.Generator) -> np.ndarray:
    """The four corners of each field, from a bent grid whose blocks are cut into strips."""
    grid = np.moveaxis(np.indices((blocks + 1, blocks + 1), dtype=float), 0, 2)
    grid += 0.7 * np.sin(2 * np.pi * (blocks // 13) * grid[..., ::-1] / blocks)
    jitter = rng.uniform(-0.17, 0.17, (blocks, blocks, 2))
    grid += np.pad(jitter, [(0, 1), (0, 1), (0, 0)], mode="wrap")
    whole = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2)
    whole = whole.reshape(-1, 4, 2)
    turned = rng.random(len(whole)) < 0.5
    whole[turned] = np.roll(whole[turned], 1, axis=1)

    counts = rng.choice([1, 2, 3], len(whole), p=[0.35, 0.5, 0.15])
    a, b, c, d = np.repeat(whole, counts, axis=0).transpose(1, 0, 2)
    strip = np.concatenate([np.arange(count) for count in counts])
    low, high = (np.array([strip, strip + 1]) / np.repeat(counts, counts))[..., None]
    corners = [a + low * (b - a), a + high * (b - a), d + high * (c - d), d + low * (c - d)]
    return np.stack(corners, axis=1)


def rivers(blocks: int, half_width: float) -> np.ndarray:
    """Short four-cornered reaches of winding rivers, which widen here and there into lakes."""
    phase = np.linspace(0, 2 * np.pi, 8 * blocks + 1)
    reaches = []
    for river in range(RIVERS):
        bends = 0.045 * np.sin(2 * phase + 4 * river) + 0.022 * np.sin(7 * phase + river)
        bends += 0.005 * np.sin(17 * phase)
        middle = blocks * np.column_stack([phase / (2 * np.pi), (river + 0.3) / RIVERS + bends])
        lakes = 0.016 * blocks * np.maximum(np.sin(4 * phase + 4 * river), 0) ** 6
        across = np.outer(half_width + lakes, [0, 1])
        reaches.append(ribbon(middle - across, middle + across))
    return np.concatenate(reaches)


class Land:
    """The ground under a track. Its fields are large and alike, which keeps a video small."""

    blocks = 40  # along each side of the square
    sight = 15  # blocks: the haze hides what is further ahead
    block_share = 1.25  # the side of a block, as a share of the least height above it
    hedge_share = 0.0  # of each field's width
    crops = colours("#43704f", "#517c50", "#3a654e", "#648652", "#7f8c54", "#9a9058", "#315a4b")
    hedge = crops[0]

    def __init__(self, track: np.ndarray, seed: int = 0) -> None:
        # A long dive gets lower ground and larger fields, so that they show from its top.
        clearance = max(CLEARANCE, 0.7 * np.ptp(track[:, 2]))
        self.level = track[:, 2].max() + clearance
        self.block = self.block_share * clearance

        rng = np.random.default_rng(seed)
        self.fields = fields(self.blocks, rng)
        sown = self.fields + self.hedge_share * (self.fields.mean(axis=1)[:, None] - self.fields)
        crops = rng.choice(len(SHARES), len(sown), p=SHARES)
        layers = [sown[crops == crop] for crop in range(len(SHARES))]
        layers += [rivers(self.blocks, half_width=0.21), rivers(self.blocks, half_width=0.15)]
        self.paints = [*self.crops, BANK, WATER]
        self.patches = np.concatenate(layers)
        self.layer = np.repeat(np.arange(len(layers)), [len(layer) for layer in layers])
        self.centres = self.patches.mean(axis=1)

    def in_view(
        self, canvas: Canvas, camera: Camera, places: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Which places are near the camera's view, and the shift to the nearest copy of each."""
        here = camera.position[:2] @ TO_EARTH.T / self.block
        offsets = places.T.copy() - here[:, None]
        shifts = -self.blocks * np.round(offsets / self.blocks)
        ahead, aside = turn(camera.heading - GRAIN) @ (offsets + shifts)
        spread = (ahead + 4) / camera.focal  # wide enough for a field that only reaches into view
        left = -camera.centre[0] * spread
        right = (canvas.width - camera.centre[0]) * spread
        near = (ahead > 0) & (ahead < self.sight) & (left < aside) & (aside < right)
        return near, shifts[:, near].T

    def in_feet(self, places: np.ndarray) -> np.ndarray:
        """The x, y and z of places on the ground."""
        points = np.full((*places.shape[:-1], 3), self.level)
        points[..., :2] = (self.block * places.reshape(-1, 2) @ TO_EARTH).reshape(places.shape)
        return points

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        """Paint everything below the horizon."""
        right, bottom = canvas.width, canvas.height
        below = [(0, camera.horizon), (right, camera.horizon), (right, bottom), (0, bottom)]
        canvas.fill(np.array(below), self.hedge)
        near, shifts = self.in_view(canvas, camera, self.centres)
        polygons, _ = camera.project(self.in_feet(self.patches[near] + shifts[:, None]))
        layers = self.layer[near]
        for layer, paint in enumerate(self.paints):
            canvas.fill_all(polygons[layers == layer], paint)

    def haze(self, camera: Camera, rows: np.ndarray) -> np.ndarray:
        """How much of the ground the air hides in these rows of the picture, from 0 to 1."""
        distance = camera.ground_distance(rows, self.level - camera.position[2])
        return 1 - (1 - np.minimum(distance / (self.block * (self.sight - 1)), 1)) ** 1.5
