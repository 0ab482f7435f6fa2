"""After Quarto renders: complete the posts' previews, lighten the pages, and add the book."""

import re
import shutil

from tools import lessons

SITE = lessons.ROOT / "_site"


def describe_posts() -> None:
    """Quarto writes a preview before our filter has supplied the description, so it is blank."""
    for page in (SITE / "posts").glob("*.html"):
        text = page.read_text("utf-8")
        (description,) = re.findall(r'<meta name="description" (content="[^"]*")', text)
        text = text.replace(':description" content=""', f':description" {description}')
        page.write_text(text, encoding="utf-8")


def drop_unused_icons() -> None:
    """Every page loads the styles of two thousand icons, and the site uses about ten."""
    files = (path for path in SITE.rglob("*") if path.suffix in (".html", ".js"))
    used = {name for path in files for name in re.findall(r"bi-[\w-]+", path.read_text("utf-8"))}
    styles = SITE / "site_libs" / "bootstrap" / "bootstrap-icons.css"
    rule = r"\.(bi-[\w-]+)::before \{ content: .*\n"
    text = re.sub(rule, lambda m: m[0] if m[1] in used else "", styles.read_text("utf-8"))
    styles.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    shutil.rmtree(SITE / "book", ignore_errors=True)
    describe_posts()
    drop_unused_icons()
    shutil.copytree(lessons.ROOT / "_book", SITE / "book")
