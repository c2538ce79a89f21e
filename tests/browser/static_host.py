"""A static host on loopback, for the tests of the site."""

import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        self.path = urlsplit(self.path).path
        self.server.asked_for.append(self.path)
        if any(part in self.path for part in self.server.blocked):
            return self.send_error(403)
        return super().send_head()

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=86400")
        super().end_headers()

    def copyfile(self, source, target):
        with suppress(ConnectionError):
            super().copyfile(source, target)

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Serves a folder, and lets browsers cache all of it for a day."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked_for, self.blocked = [], []

    def new_page(self, browser, **options):
        """A page that can reach only this host, which is its proxy and refuses https.

        Playwright's own way to block requests would switch the browser's cache off.
        """
        size = {"width": 1100, "height": 4000}
        page = browser.new_page(**{"viewport": size, "proxy": {"server": self.url}, **options})
        page.set_default_timeout(60_000)
        return page


@contextmanager
def serving(folder):
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever).start()
        try:
            yield host
        finally:
            host.shutdown()
