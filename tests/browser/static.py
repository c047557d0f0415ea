"""A static host on loopback that compresses, as GitHub Pages does, and counts what it sends."""

import gzip
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit


@cache
def _compressed(content):
    return gzip.compress(content, 6)


@dataclass
class Quirks:
    """What real hosts do. A test may change them while it is served."""

    # The endings for which it knows no type.
    untyped: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    # It answers for a missing file with the index.
    falls_back: bool = False
    redirects_index: bool = False
    # The page is held back until this is set.
    sends_page: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self):
        self.sends_page.set()


@contextmanager
def hosting(folder, quirks=None):
    """Yields the address, and a list of each answer's path and size."""
    sent, quirks = [], quirks or Quirks()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            path, file = urlsplit(self.path).path, Path(self.translate_path(self.path))
            if file.is_dir() and not path.endswith("/"):
                return self.redirect(path, f"{path}/")
            if quirks.redirects_index and path.endswith("/index.html"):
                return self.redirect(path, path.removesuffix("index.html"))
            if file.is_dir():
                file = file / "index.html"
                quirks.sends_page.wait()
            if not file.is_file() or path.endswith(quirks.missing):
                if not quirks.falls_back:
                    return self.send_error(404)
                file = next(Path(folder).rglob("index.html"))
            takes_gzip = "gzip" in self.headers.get("Accept-Encoding", "")
            body = _compressed(file.read_bytes()) if takes_gzip else file.read_bytes()
            sent.append((self.path, len(body)))
            self.send_response(200)
            is_typed = not path.endswith(quirks.untyped)
            self.send_header(
                "Content-Type", self.guess_type(file) if is_typed else "application/octet-stream"
            )
            self.send_header("Content-Encoding", "gzip" if takes_gzip else "identity")
            self.send_header("Content-Length", len(body))
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body)
            return None

        def redirect(self, old, new):
            self.send_response(301)
            self.send_header("Location", self.path.replace(old, new, 1))
            self.send_header("Content-Length", 0)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), lambda *given: Handler(*given, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", sent
        finally:
            quirks.sends_page.set()
            server.shutdown()
