"""Photograph the built site's playgrounds, and put the pictures in the posts."""

import re
from collections.abc import Callable
from dataclasses import replace

from playwright.sync_api import Page, sync_playwright

from tools import lesson, pictures
from tools.author.sync import store
from tools.bootstrap import chromium
from tools.parts import Playground
from tools.site.notebook import Place, text
from tools.site.serve import serve


def bandit(page: Page, press: Callable[[str], None]) -> None:
    buttons = page.locator(".buttons button")
    for t in range(60):  # each button twice, and then the greedy one
        means = re.findall(r"q = (\S+)", " ".join(buttons.all_inner_texts()).replace("−", "-"))
        buttons.nth(t % 10 if t < 20 else means.index(max(means, key=float))).click()


def grid(page: Page, press: Callable[[str], None]) -> None:
    for cell in (6, 9, 9):
        page.locator(".board button").nth(cell).click()
    for name in ["Skip"] * 6 + ["Step"]:
        press(name)


def lander(page: Page, press: Callable[[str], None]) -> None:
    press("Final")
    page.get_by_role("slider").fill("120")


def flight(page: Page, press: Callable[[str], None]) -> None:
    press("Fly")
    page.keyboard.down("ArrowLeft")
    page.clock.run_for(2400)
    page.keyboard.up("ArrowLeft")
    page.clock.run_for(14_000)


def photograph(page: Page, address: str, name: str) -> bytes:
    page.clock.install()
    page.goto(address)
    live = page.locator(".playground .live")
    scene = {play.__name__: play for play in (bandit, grid, lander, flight)}[name]
    scene(page, lambda button: live.get_by_role("button", name=button).click())
    return pictures.packed(pictures.opened(live.screenshot()))


def photograph_all() -> None:
    with serve() as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        for post in lesson.read_all():
            for old in post.each(Playground):
                page = browser.new_page(viewport={"width": 1300, "height": 1100})
                png = photograph(page, f"{site}posts/{post.entry.name}.html", old.name)
                parts = tuple(replace(old, png=png) if part is old else part for part in post.parts)
                store(post.entry.path, text(replace(post, parts=parts), Place()))
