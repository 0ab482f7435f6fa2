"""The replay of a flight from a camera that follows the aircraft."""

from math import ceil

import numpy as np
import scipy

from lib.viz.camera import Camera
from lib.viz.land import Land
from lib.viz.motion import Motion
from lib.viz.readout import Map, Numbers
from lib.viz.replay import TRUE_COLOUR, Video, encode, encode_palette_still
from lib.viz.scene import Scene

SIZE = (640, 360)
CENTRE = (320, 222)  # where the aircraft is in the picture
FOCAL = 450  # pixels
DISTANCE = 180  # ft
TILT = 0.21  # rad below the level, in level flight
TILT_RANGE = (0.1, 0.3)  # which keeps the horizon in the picture
PITCH_FOLLOWED = 0.2  # the share of the aircraft's pitch that the camera takes up
LAG = 2.5  # s by which the camera's heading trails the aircraft's
MOST_LAG = 0.4  # rad
STEADYING = 8  # frames over which the camera's movements are smoothed
SUN_ASIDE = 0.4  # rad from the middle of the still
WELL_BANKED = 0.55  # the sine of a bank that is steep enough for the still
FPS = 20
LONGEST = 11  # s of video: a longer flight is speeded up
READ_EVERY = 5  # frames: numbers that changed in every frame could not be read
# The more the aircraft turns between frames (rad), the harder the video is compressed (x264's CRF).
COMPRESSION = {0.0: 31, 0.05: 34, 0.2: 39}
X264 = "psy=0:aq-strength=0.3:deblock=1,1"  # flat colours want their edges kept, not their grain


def frame_times(motion: Motion) -> tuple[np.ndarray, int]:
    """The moment that each frame shows, and how many times faster than life the video runs."""
    seconds = round(motion.end - motion.start, 6)
    speed_up = max(1, ceil(seconds / LONGEST))
    return np.linspace(motion.start, motion.end, 1 + round(seconds * FPS / speed_up)), speed_up


def follow(motion: Motion, times: np.ndarray) -> list[Camera]:
    """A camera for each time, behind the aircraft and a little above it."""
    heading, pitch, _ = motion.angles(times).T
    turned = heading - motion.angles(times - LAG)[:, 0]
    headings = heading - MOST_LAG * np.tanh(turned / MOST_LAG)
    tilts = np.clip(TILT - PITCH_FOLLOWED * pitch, *TILT_RANGE)
    headings, tilts = scipy.ndimage.gaussian_filter1d([headings, tilts], STEADYING, mode="nearest")
    return [
        Camera(target, heading, tilt, DISTANCE, CENTRE, FOCAL)
        for target, heading, tilt in zip(motion.position(times), headings, tilts, strict=True)
    ]


def best_moment(motion: Motion, times: np.ndarray) -> int:
    """A frame in which the wings are well banked, as near to the middle as there is one."""
    steepness = np.abs(np.sin(motion.angles(times)[:, 2]))
    middling = np.sin(np.linspace(0, np.pi, len(times)))
    return int(np.argmax(np.minimum(steepness, WELL_BANKED) + 0.1 * middling))


def quality(motion: Motion, times: np.ndarray) -> list[str]:
    """Options for the encoder, such that two replays fit in a notebook."""
    turning = np.abs(np.diff(motion.angles(times), axis=0)).sum() / len(times)
    crf = np.interp(turning, list(COMPRESSION), list(COMPRESSION.values()))
    return ["-crf", f"{crf:.1f}", "-preset", "medium", "-x264-params", X264, *TRUE_COLOUR]


class Chase(Video):
    """A video of a flight from behind, with its instruments."""

    def __init__(self, motion: Motion) -> None:
        times, speed_up = frame_times(motion)
        cameras = follow(motion, times)
        still = best_moment(motion, times)
        sun_bearing = cameras[still].heading - SUN_ASIDE
        scene = Scene(motion, Land(motion.track), SIZE, FOCAL, sun_bearing)
        numbers = Numbers(scene.canvas, motion, speed_up)
        track = Map(scene.canvas, motion)

        def frame(index: int) -> np.ndarray:
            pixels = scene.draw(times[index], cameras[index])
            if index % READ_EVERY == 0 or index in (still, len(times) - 1):
                numbers.read(times[index])
            numbers.draw()
            track.draw(times[index])
            return pixels

        self.mp4 = encode(map(frame, range(len(times))), FPS, quality(motion, times))
        self.png = encode_palette_still(frame(still))
