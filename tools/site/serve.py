"""`make preview`: serving the built site to a browser on this machine."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tools import ROOT

SITE = ROOT / "_site"


class Pages(SimpleHTTPRequestHandler):
    """Like GitHub Pages, it answers under a sub-path too, and has the site's own 404 page."""

    def log_message(self, *_: object) -> None:
        pass

    def translate_path(self, path: str) -> str:
        self.directory = str(SITE)
        return super().translate_path(path.removeprefix("/course"))

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        if code == HTTPStatus.NOT_FOUND:
            self.error_message_format = (SITE / "404.html").read_text("utf-8").replace("%", "%%")
        super().send_error(code, message, explain)


@contextmanager
def serve() -> Iterator[str]:
    """Yield the site's address, on a free port and under a sub-path."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 8000), Pages) as preview, suppress(KeyboardInterrupt):
        print("The site is at http://127.0.0.1:8000/. Ctrl+C stops it.")
        preview.serve_forever()
