"""Photograph the built site's playgrounds, and put the pictures in the posts, for Colab and print.

make browser && .venv/bin/python -m tools.stand_ins
"""

import base64
import re
from collections.abc import Callable
from typing import Any

import nbformat
from playwright.sync_api import sync_playwright

from tools import lessons
from tools.bootstrap import chromium
from tools.site import media
from tools.site.serve import serve


def bandit(page: Any, press: Callable[[str], None]) -> None:
    buttons = page.locator(".buttons button")
    for t in range(60):  # each button twice, and then the greedy one
        means = re.findall(r"q = (\S+)", " ".join(buttons.all_inner_texts()).replace("−", "-"))
        buttons.nth(t % 10 if t < 20 else means.index(max(means, key=float))).click()


def grid(page: Any, press: Callable[[str], None]) -> None:
    for cell in (6, 9, 9):
        page.locator(".board button").nth(cell).click()
    for name in ["Skip"] * 6 + ["Step"]:
        press(name)


def lander(page: Any, press: Callable[[str], None]) -> None:
    press("Final")
    page.get_by_role("slider").fill("120")


def flight(page: Any, press: Callable[[str], None]) -> None:
    press("Fly")
    page.keyboard.down("ArrowLeft")
    page.clock.run_for(2400)
    page.keyboard.up("ArrowLeft")
    page.clock.run_for(14_000)


def photograph(page: Any, address: str, name: str) -> str:
    page.clock.install()
    page.goto(address)
    live = page.locator(".playground .live")
    scene = {play.__name__: play for play in (bandit, grid, lander, flight)}[name]
    scene(page, lambda button: live.get_by_role("button", name=button).click())
    return base64.b64encode(media.smaller(live.screenshot())).decode()


def main() -> None:
    with serve() as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        for path in lessons.posts():
            notebook = lessons.read(path)
            for cell in lessons.tagged(notebook, "playground"):
                page = browser.new_page(viewport={"width": 1300, "height": 1100})
                new = photograph(page, f"{site}posts/{path.stem}.html", cell.metadata.playground)
                ((_, old),) = media.EMBEDDED.findall(cell.source)
                cell.source = cell.source.replace(old, new)
                nbformat.write(notebook, path)


if __name__ == "__main__":
    main()
