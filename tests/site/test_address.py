"""What depends on the address. These run without one, and again in `make rehearse-publishing`."""

import nbformat
import pytest

from tools import lessons
from tools.release.address import ADDRESS


@pytest.mark.parametrize("path", lessons.posts(), ids=lambda path: path.stem)
def test_a_post_offers_itself_in_every_way_that_exists(page, site, path):
    page.goto(f"{site}posts/{path.stem}.html")
    links = dict(
        page.eval_on_selector_all(".run-links a", "links => links.map(a => [a.text, a.href])")
    )
    assert links.pop("Download the notebook") == f"{site}downloads/{path.name}"
    assert links == ADDRESS.links(path.stem)
    with page.expect_download() as download:
        page.get_by_text("Download the notebook").click()
    notebook = nbformat.read(download.value.path(), as_version=4)
    assert notebook == ADDRESS.stamp(lessons.read(path), path.stem)
    assert f'SOURCE = "{ADDRESS.source}"' in page.locator("main").text_content()


@pytest.mark.parametrize("name", ["index.html", "posts/lander.html", "docs/setup.html"])
def test_a_preview_image_has_a_whole_address_once_there_is_one(page, site, name):
    page.goto(site + name)
    image = page.locator('meta[property="og:image"]').get_attribute("content")
    assert image.startswith(f"{ADDRESS.site}/assets/") or not ADDRESS.site
    assert (lessons.ROOT / "_site" / image[image.index("assets/") :]).is_file()
