"""Servers for the bare repositories in a folder, on loopback ports of their own."""

import base64
import os
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOGIN = "pat:invented"
AUTHORIZATION = f"Basic {base64.b64encode(LOGIN.encode()).decode()}"


class _Handler(BaseHTTPRequestHandler):
    """`git http-backend`. The server's `for_strangers` says how a request without the login is answered."""

    def do_GET(self):
        path, _, query = self.path.partition("?")
        is_stranger = self.headers.get("Authorization") != AUTHORIZATION
        if path.startswith("/moved/"):
            self._answer(301, {"Location": self.path.removeprefix("/moved")})
        elif path == "/login":
            self._answer(200, {"Content-Type": "text/html"}, b"<p>Please log in.</p>\n")
        elif is_stranger and self.server.for_strangers:
            self._answer(*self.server.for_strangers)
        else:
            self._run_git(path, query)

    do_POST = do_GET

    def do_CONNECT(self):
        """As a proxy that is itself every HTTPS server."""
        self.server.asked_for.append(self.path)
        self.send_response(200)
        self.end_headers()
        with self.server.tls.wrap_socket(self.connection, server_side=True) as inner:
            _Handler(inner, self.client_address, self.server)

    def _run_git(self, path, query):
        request = {
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "pat",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = subprocess.run(["git", "http-backend"], input=sent, env=os.environ | request, capture_output=True)
        head, _, body = reply.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self._answer(int(headers.pop("Status", "200")[:3]), headers, body)

    def _answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def http_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.folder, server.for_strangers, server.asked_for = folder, None, []
        server.address = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def give_certificate(server):
    """Lets it answer HTTPS for 127.0.0.1 as a proxy. Returns the certificate's file."""
    certificate, key = server.folder / "certificate.pem", server.folder / "key.pem"
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    new_key = ["-newkey", "rsa:2048", "-nodes", "-keyout", key]
    subprocess.run(
        ["openssl", "req", "-x509", *new_key, *subject, "-out", certificate], check=True, capture_output=True
    )
    server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.tls.load_cert_chain(certificate, key)
    return certificate


@contextmanager
def git_daemon(folder):
    """Yields its address."""
    command = ["git", "daemon", "--inetd", "--export-all", "--enable=receive-pack", f"--base-path={folder}"]

    def serve(door):
        while True:
            try:
                connection = door.accept()[0]
            except OSError:
                return
            with connection:
                subprocess.run(command, stdin=connection, stdout=connection)

    with socket.create_server(("127.0.0.1", 0)) as door:
        threading.Thread(target=serve, args=(door,), daemon=True).start()
        yield f"127.0.0.1:{door.getsockname()[1]}"
        door.shutdown(socket.SHUT_RDWR)
