"""A static host on loopback that compresses, as GitHub Pages does, and counts what it sends."""

import gzip
import threading
from contextlib import contextmanager
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@cache
def _compressed(content):
    return gzip.compress(content, 6)


@contextmanager
def hosting(folder):
    """Yields the address, and a list of each answer's path and size."""
    sent = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            file = Path(self.translate_path(self.path))
            file = file / "index.html" if file.is_dir() else file
            if not file.is_file():
                return self.send_error(404)
            sent.append((self.path, len(body := _compressed(file.read_bytes()))))
            self.send_response(200)
            self.send_header("Content-Type", self.guess_type(file))
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", len(body))
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), lambda *given: Handler(*given, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", sent
        finally:
            server.shutdown()
