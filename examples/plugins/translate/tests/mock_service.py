"""A translation service on this machine, to try the plugin with: mock_service.py KEY [PORT]

It prints its address, and then each request's path and status.
"""

import hashlib
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

TRANSLATIONS = {
    "/translations/fr": {"menu.play": "Jouer", "menu.quit": "Quitter"},
    "/translations/ja": {"menu.play": "プレイ"},
}


class Service(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        body = json.dumps(TRANSLATIONS.get(self.path)).encode()
        etag = f'"{hashlib.sha256(body).hexdigest()[:8]}"'
        if self.headers["Authorization"] != f"Bearer {sys.argv[1]}":
            status = 401
        elif self.path not in TRANSLATIONS:
            status = 404
        else:
            status = 304 if self.headers["If-None-Match"] == etag else 200
        print(self.path, status, flush=True)
        self.send_response_only(status)
        self.send_header("ETag", etag)
        self.end_headers()
        self.wfile.write(body if status == 200 else b"")


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", int(sys.argv[2]) if len(sys.argv) > 2 else 8765), Service)
    print(f"127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
