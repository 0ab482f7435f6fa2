"""Before Quarto renders: write the parts of pages that are made from the posts and from data/."""

import html
import shutil

import nbformat
import yaml

from lib.runs.files import load_record
from tools import lessons
from tools.release.address import ADDRESS
from tools.site import benchmark, media, playgrounds
from tools.site.media import raw
from tools.site.reference import reference


def lesson_list(section: str) -> str:
    cards, order = [], lessons.posts()
    for path in lessons.sections()[section]:
        number, notebook = order.index(path) + 1, lessons.read(path)
        title, question, _ = lessons.heading(notebook)
        picture = media.save(lessons.picture(lessons.tagged(notebook, "thumbnail")[0]), ".png")
        cards.append(
            f'<a class="lesson" href="posts/{path.stem}.html"><img src="{picture}" alt=""><span>'
            f"<strong>{number}. {html.escape(title)}</strong>{html.escape(question)}"
            f"<small>Runs in under {lessons.run_time(notebook)}</small></span></a>"
        )
    return raw("\n".join(cards))


def hero(name: str) -> str:
    """A lesson's last replay, looping."""
    cells = lessons.read(lessons.post(name)).cells
    tags = (media.tag(cell, loop=True) or "" for cell in reversed(cells))
    return raw(next(tag for tag in tags if tag.startswith("<video")))


def shipped_table() -> str:
    lander, flight, sound = map(load_record, ("q_net", "flight_sac", "sound_turn_sac"))
    good = sum(score > 200 for score in lander["test"]["returns"])
    return (
        "| name | made by | steps | test |\n|---|---|--:|---|\n"
        f"| `q_net` | `{lander['command']}` | {lander['steps']:,} | "
        f"mean {lander['test']['mean']:.1f} on {lander['test']['episodes']} episodes, "
        f"{good} above 200 |\n"
        f"| `flight_sac` | `{flight['command']}` | {flight['steps']:,} | "
        f"{flight['test']['mean']:.1f} on the task's one start |\n"
        f"| `sound_turn_sac` | `{sound['command']}` | {sound['steps']:,} | "
        f"{sound['test']['successes']:,} of {sound['test']['episodes']:,} starts succeed |\n"
    )


def main() -> None:
    shutil.rmtree(media.FOLDER, ignore_errors=True)
    # Quarto turns a link to a post into a link to its page, so the downloads are copies.
    (lessons.ROOT / "downloads").mkdir(exist_ok=True)
    for path in lessons.posts():
        notebook = lessons.read(path)
        nbformat.write(ADDRESS.stamp(notebook, path.stem), lessons.ROOT / "downloads" / path.name)
        for cell in notebook.cells:  # Quarto lists the media before it renders
            media.tag(cell)
            for _, encoded in media.EMBEDDED.findall(cell.source):
                media.save(encoded, ".png")
    playgrounds.export()
    parts = {
        "core": lesson_list("The core path"),
        "further": lesson_list("Going further"),
        "stuck": lesson_list("When it goes wrong"),
        "yours": lesson_list("Your turn"),
        "reference": reference(),
        "lander": hero("lander"),
        "aircraft": hero("reward-hacking"),
        "shipped": shipped_table(),
    } | benchmark.parts()
    folder = lessons.ROOT / "_generated"
    folder.mkdir(exist_ok=True)
    for name, text in parts.items():
        (folder / f"{name}.md").write_text(text, encoding="utf-8")
    # With its address, the site gets a sitemap, and its preview images get whole addresses.
    settings = {"website": {"site-url": ADDRESS.site}} if ADDRESS.site else {}
    (folder / "address.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")


if __name__ == "__main__":
    main()
