"""The book's extension to Sphinx: the site sets its maths, and the site's search serves it."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


def leave_tex(writer: HTML5Translator, node: nodes.Element) -> None:
    """For `maths.typeset`."""
    tag = "div" if isinstance(node, nodes.math_block) else "span"
    writer.body.append(f'<{tag} class="math">{escape(node.astext())}</{tag}>')
    raise nodes.SkipNode


def turn_off_search(app: Sphinx) -> None:
    """Sphinx's own would give away the answers."""
    app.builder.search = False  # type: ignore[attr-defined]


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("tex", (leave_tex, None), (leave_tex, None))
    app.connect("builder-inited", turn_off_search)
