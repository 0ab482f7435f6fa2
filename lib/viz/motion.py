"""Where an aircraft is, and how it is turned, at any moment of a flight.

Earth axes are x north, y east and z down. Body axes are x forward, y right and z down.
"""

import numpy as np
import scipy  # which loads each of its modules only when that is first used
from numpy.typing import ArrayLike

# Where these stand among the twelve states.
POSITION = [9, 10, 11]
HEADING_PITCH_BANK = [8, 3, 7]


def attitude_of(angles: np.ndarray) -> np.ndarray:
    """The rotation from body axes to earth axes, for a heading, pitch and bank or rows of them."""
    return scipy.spatial.transform.Rotation.from_euler("ZYX", angles).as_matrix()


class Motion:
    """Smooth curves through a flight's states. Outside its times, the aircraft stands still."""

    def __init__(self, states: np.ndarray, times: np.ndarray) -> None:
        self.start = float(times[0])
        self.end = float(times[-1])
        self.track = states[:, POSITION]
        angles = np.unwrap(states[:, HEADING_PITCH_BANK], axis=0)
        degree = min(3, len(times) - 1)
        self._position = scipy.interpolate.make_interp_spline(times, self.track, k=degree)
        self._angles = scipy.interpolate.make_interp_spline(times, angles, k=degree)

    def position(self, time: ArrayLike) -> np.ndarray:
        """x, y and z in feet, at one time or at each of several."""
        return self._position(np.clip(time, self.start, self.end))

    def angles(self, time: ArrayLike) -> np.ndarray:
        """Heading, pitch and bank in radians, at one time or at each of several."""
        return self._angles(np.clip(time, self.start, self.end))
