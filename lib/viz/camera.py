"""A camera that never rolls, so that its horizon is level and a bank shows at once."""

import numpy as np

from lib.viz.motion import attitude_of

NEAR = 5.0  # ft: nothing closer than this is drawn


class Camera:
    """Looks at `target` from `distance` feet, along `heading` and `tilt` radians below the level.

    The target appears at the pixel `centre`. `focal` is the focal length in pixels.
    """

    def __init__(
        self,
        target: np.ndarray,
        heading: float,
        tilt: float,
        distance: float,
        centre: tuple[float, float],
        focal: float,
    ) -> None:
        self.heading = heading % (2 * np.pi)
        self.tilt = tilt
        self.centre = np.array(centre)
        self.focal = focal
        self.axes = attitude_of(np.array([self.heading, -tilt, 0]))  # ahead, right and down
        self.position = target - distance * self.axes[:, 0]
        self.horizon = centre[1] - focal * np.tan(tilt)  # its row in the picture

    def project(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The column and row at which each point appears, and how far ahead it is."""
        seen = ((points - self.position).reshape(-1, 3) @ self.axes).reshape(points.shape)
        depth = seen[..., 0]
        scale = self.focal / np.maximum(depth, NEAR)
        return self.centre + seen[..., 1:] * scale[..., None], depth

    def project_sky(self, bearing: np.ndarray, elevation: np.ndarray) -> np.ndarray:
        """Where things appear that are too far away to come any closer."""
        far = 1e6
        directions = np.stack([np.cos(bearing), np.sin(bearing), -np.tan(elevation)], axis=-1)
        return self.project(self.position + far * directions)[0]

    def off_centre(self, bearing: np.ndarray | float) -> np.ndarray:
        """How far to the right of straight ahead a bearing lies, from -π to π."""
        return (np.asarray(bearing) - self.heading + np.pi) % (2 * np.pi) - np.pi

    def ground_distance(self, rows: np.ndarray, height: float) -> np.ndarray:
        """How far ahead the ground is in each row of the picture, from `height` above it."""
        dip = self.tilt + np.arctan((rows - self.centre[1]) / self.focal)
        return height / np.tan(np.maximum(dip, 1e-6))
