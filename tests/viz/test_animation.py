import pytest

from lib import viz
from lib.viz.replay import Animation, snapshot


def scene():
    fig, ax = viz.figure(height=2, width=2)
    ax.plot([0, 3], [3, 0])
    (dot,) = ax.plot([], [], "o")

    def show(step):
        dot.set_data([step], [step])
        ax.title.set_text(f"step {step}")

    return fig, [dot, ax.title], show


def test_an_animation_is_the_video_that_drawing_every_frame_whole_gives():
    fig, _, show = scene()
    frames = []
    for step in (0, 2, 1):
        show(step)
        frames.append(snapshot(fig))
    expected = viz.Video(frames, fps=3, still=1)
    got = Animation(*scene(), steps=(0, 2, 1), fps=3, still=1)
    assert (got.mp4, got.png) == (expected.mp4, expected.png)


def test_an_error_in_a_later_frame_reaches_the_caller():
    fig, moving, show = scene()
    with pytest.raises(ZeroDivisionError):
        Animation(fig, moving, lambda step: show(1 / step), steps=(2, 1, 0), fps=3)
