import io
import subprocess
import sys

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

import lib
from lib import viz
from lib.envs.aircraft import U0, to_earth
from lib.viz import chase
from lib.viz.airframe import AIRFRAME, far_first
from lib.viz.camera import Camera
from lib.viz.canvas import Canvas
from lib.viz.land import Land
from lib.viz.motion import Motion, attitude_of
from lib.viz.readout import BAR_HEIGHT, Map, readings
from lib.viz.scene import Scene

COLUMNS = {"pitch": 3, "bank": 7, "heading": 8, "x": 9, "y": 10, "z": 11}


def rows(count=1, **columns):
    states = np.zeros((count, 12))
    for name, values in columns.items():
        states[:, COLUMNS[name]] = values
    return states


def motion(count=1, **columns):
    return Motion(rows(count, **columns), 0.2 * np.arange(count))


def still(states):
    return np.asarray(Image.open(io.BytesIO(viz.flight_replay(states).png)).convert("RGB"), int)


def wing_tips(picture):
    """The column and row of the orange paint, and of the blue."""
    red, green, blue = picture.transpose(2, 0, 1)
    orange = (red > 130) & (blue < 25)
    blue = (blue > 140) & (red < 35)
    return [np.argwhere(paint).mean(axis=0)[::-1] for paint in (orange, blue)]


def decoded(video, folder):
    (folder / "replay.mp4").write_bytes(video.mp4)
    about, *frames = imageio_ffmpeg.read_frames(folder / "replay.mp4")
    return about, frames


@pytest.mark.parametrize("bank", [0, 30, -50, 120, -200])
def test_the_line_from_the_orange_tip_to_the_blue_slopes_by_the_bank(bank):
    left, right = wing_tips(still(rows(bank=np.radians(bank), heading=2)))
    across, down = (right - left) / np.linalg.norm(right - left)
    expected = np.radians(bank)
    assert [across, down] == pytest.approx([np.cos(expected), np.sin(expected)], abs=0.06)


def test_the_aircraft_is_turned_as_the_simulator_turns_it():
    rng = np.random.default_rng(0)
    for (heading, pitch, bank), point in rng.uniform(-4, 4, (5, 2, 3)):
        turned = attitude_of(np.array([heading, pitch, bank])) @ point
        np.testing.assert_allclose(turned, to_earth(*point, bank, pitch, heading))


def ground(target=(0, 0, 0), heading=0.0):
    """The land alone, in grey, from a level camera."""
    canvas = Canvas(320, 180)
    camera = Camera(np.array(target), heading, 0, 0, centre=(160, 0), focal=300)
    Land(np.zeros((1, 3))).draw(canvas, camera)
    return canvas.pixels[..., :3].mean(axis=2)


def best_shift(before, after, axis):
    """How many pixels along an axis the picture has moved."""
    return min(range(-15, 16), key=lambda by: np.abs(np.roll(before, by, axis) - after).mean())


@pytest.mark.parametrize("heading", [0.03, -0.03])
def test_the_ground_slides_left_in_a_right_turn(heading):
    middle = np.s_[40:, 100:220]
    shift = best_shift(ground()[middle], ground(heading=heading)[middle], axis=1)
    assert shift == pytest.approx(-300 * heading, abs=1)


def test_the_ground_comes_down_the_picture_in_forward_flight_and_near_ground_is_faster():
    before, after = ground(), ground(target=(200, 0, 0))
    far = best_shift(before[40:90], after[40:90], axis=0)
    near = best_shift(before[120:], after[120:], axis=0)
    assert 0 < far < near


def test_the_land_does_not_run_out():
    assert ground(target=(3e6, -7e6, 0), heading=2.5)[60:].std() > 5


def test_the_ground_is_below_the_foot_of_a_long_dive():
    assert Land(np.array([[0, 0, 0], [0, 0, 30_000]])).level > 31_000


def test_a_trail_stays_where_the_wing_tip_has_been():
    def changed_by_trails(**moving):
        pictures = []
        for flight in (motion(6), motion(6, **moving)):
            camera = chase.follow(flight, np.array([1.0]))[0]
            scene = Scene(flight, Land(np.zeros((1, 3))), chase.SIZE, chase.FOCAL, 0)
            pictures.append(scene.draw(1.0, camera).astype(int))
        return np.argwhere(np.abs(pictures[0] - pictures[1]).max(axis=2) > 30).mean(axis=0)

    before = np.linspace(-1, 0, 6)
    column, row = chase.CENTRE
    assert changed_by_trails(x=U0 * before, z=100 * before)[0] < row - 10  # sinking
    assert changed_by_trails(x=U0 * before, z=-100 * before)[0] > row + 10  # climbing
    assert changed_by_trails(x=U0 * before, y=100 * before)[1] < column - 10  # slipping right


@pytest.mark.parametrize("side", [-1, 1])
def test_the_nearer_tip_tank_is_painted_after_the_further(side):
    parts = far_first(AIRFRAME, np.array([-100, 150 * side, -30]))
    spanwise = [side * part.faces[..., 1].mean() for part in parts]
    assert np.argmin(spanwise) < np.argmin(np.abs(spanwise)) < np.argmax(spanwise)


def test_motion_passes_through_the_states_and_curves_between_them():
    angle = 0.2 * np.arange(10)
    flight = motion(10, x=1000 * np.sin(angle), y=1000 * np.cos(angle), bank=angle)
    for time in (0.6, 0.7):
        expected = [1000 * np.sin(time), 1000 * np.cos(time), 0]
        np.testing.assert_allclose(flight.position(time), expected, atol=0.1)
        np.testing.assert_allclose(flight.angles(time), [0, 0, time], atol=1e-9)


def test_a_heading_that_wraps_round_does_not_spin_the_aircraft():
    assert motion(2, heading=[3.1, -3.1]).angles(0.1)[0] == pytest.approx(np.pi)


def test_the_readings_are_the_states_in_a_pilots_terms():
    flight = motion(2, heading=np.radians([0, -143]), bank=np.radians([-0.2, 52]), z=[0.2, 1250])
    assert list(readings(flight, 0).values()) == ["0.0 s", "0°", "0 ft", "0°"]
    assert list(readings(flight, 0.2).values()) == ["0.2 s", "−143°", "−1,250 ft", "52° R"]


def test_the_stills_numbers_are_those_of_its_own_moment():
    bars = [still(rows(3, bank=[0, bank, 0]))[:BAR_HEIGHT, -100:] for bank in (0.3, 0.6)]
    assert np.abs(bars[0] - bars[1]).max() > 150


def test_the_map_has_north_up_and_east_to_the_right():
    flight = motion(3, x=[0, 900, 900], y=[0, 0, 900])
    start, north, east = Map(Canvas(*chase.SIZE), flight).place(flight.track)
    assert np.sign([north - start, east - north]).tolist() == [[0, -1], [1, 0]]


@pytest.mark.parametrize(("count", "speed_up"), [(1, 1), (51, 1), (126, 3), (5001, 91)])
def test_a_long_flight_is_shown_whole_at_the_speed_that_it_states(count, speed_up):
    times, stated = chase.frame_times(motion(count))
    assert stated == speed_up
    assert [times[0], times[-1]] == pytest.approx([0, 0.2 * (count - 1)])
    np.testing.assert_allclose(np.diff(times) * chase.FPS, speed_up, rtol=0.01)


def test_the_same_flight_gives_the_same_bytes():
    flight = lib.rollout(None, "Course/FlightTurn-v0", max_steps=8)
    first, second = viz.flight_replay(flight), viz.flight_replay(flight)
    assert (first.mp4, first.png) == (second.mp4, second.png)


@pytest.mark.parametrize(
    ("policy", "most_bytes"), [("flight_sac", 150_000), ("spiral dive", 200_000)]
)
def test_a_wild_flight_is_small_and_quiet_and_stays_in_view(policy, most_bytes, tmp_path, capfd):
    pilot = lib.load_policy(policy) if policy == "flight_sac" else lambda _: [0.3, 0, 0.1, 0]
    video = viz.flight_replay(lib.rollout(pilot, "Course/FlightTurn-v0"))
    assert capfd.readouterr().err == ""
    assert len(video.mp4) < most_bytes
    assert len(video.png) < 60_000
    about, frames = decoded(video, tmp_path)
    assert (about["codec"], about["pix_fmt"][:7], about["size"]) == ("h264", "yuv420p", (640, 360))
    for frame in frames:
        middle = np.frombuffer(frame, np.uint8).reshape(360, 640, 3)[170:280, 260:380]
        assert middle.min(axis=2).max() > 130  # white paint, which no field or river has


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("size", [1e6, 1e30])
def test_a_simulation_that_blew_up_still_replays(size, tmp_path):
    states = size * np.random.default_rng(0).normal(size=(3, 12))
    assert len(decoded(viz.flight_replay(states), tmp_path)[1]) == 9


def test_importing_the_figures_leaves_scipys_slow_modules_for_later():
    code = "import sys, lib.viz; print({'scipy.interpolate', 'scipy.spatial'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
