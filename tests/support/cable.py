"""A connection to a test's own server that can be cut in mid-request."""

import math
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Cable(socketserver.ThreadingTCPServer):
    """Passes `limit` bytes to the server, and then drops every connection until that is raised."""

    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.target = ("127.0.0.1", urlsplit(server.url).port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.sent = 0
        self.limit = math.inf
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def cut_after(self, count):
        self.limit = self.sent + count

    def mend(self):
        self.limit = math.inf


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        cable = self.server
        with socket.create_connection(cable.target) as onward, suppress(OSError):
            threading.Thread(target=self._relay_replies, args=[onward], daemon=True).start()
            while (data := self.request.recv(1 << 18)) and cable.sent < cable.limit:
                cable.sent += len(data)
                onward.sendall(data)
            onward.shutdown(socket.SHUT_RDWR)

    def _relay_replies(self, onward):
        with suppress(OSError):
            while data := onward.recv(1 << 18):
                self.request.sendall(data)
            self.request.shutdown(socket.SHUT_RDWR)
