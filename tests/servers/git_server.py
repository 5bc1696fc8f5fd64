"""Git's smart HTTP protocol on loopback, answered by `git upload-pack`, and a proxy to put before it."""

import base64
import select
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit


class QuietServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, handler: type[BaseHTTPRequestHandler], address: str = "127.0.0.1") -> None:
        super().__init__((address, 0), handler)
        self.url = f"http://{address}:{self.server_port}"
        self.requests: list[str] = []
        self.closing = threading.Event()

    def __enter__(self) -> Any:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *details: Any) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()


class GitServer(QuietServer):
    """Serves the bare repositories under `root`. It can ask for `token`, `redirect` elsewhere, or `hang`."""

    def __init__(self, root: Path, token: str | None = None, address: str = "127.0.0.1") -> None:
        super().__init__(GitHandler, address)
        self.root, self.token = root, token
        self.redirect: str | None = None
        self.hang: bool | str = False  # always, or for paths with this in them

    def use_tls(self, folder: Path, name: str = "localhost",
                oldest: ssl.TLSVersion = ssl.TLSVersion.TLSv1_2) -> Path:
        """Before it starts: speak https with a new certificate for `name`, and return that certificate."""
        certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
                        "-nodes", "-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:{name}", "-days", "2",
                        "-keyout", key, "-out", certificate], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.minimum_version = oldest
        context.load_cert_chain(certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"https://localhost:{self.server_port}"
        return certificate


class GitHandler(BaseHTTPRequestHandler):
    server: GitServer
    protocol_version = "HTTP/1.1"

    def reply(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def has_token(self) -> bool:
        login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        return self.server.token in [None, login.partition(":")[2]]

    def do_GET(self) -> None:
        request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = urlsplit(self.path).path
        folder = self.server.root / path.removesuffix("/info/refs").removesuffix("/git-upload-pack").strip("/")
        self.server.requests.append(f"{self.command} {path}")
        if self.server.hang is True or self.server.hang in path.split("/"):
            self.server.closing.wait()
        elif not self.has_token():
            self.reply(401, {"WWW-Authenticate": 'Basic realm="git"'})
        elif self.server.redirect:
            self.reply(302, {"Location": self.server.redirect + self.path})
        elif not folder.is_dir():
            self.reply(404, {})
        else:
            self.upload_pack(folder, request)

    do_POST = do_GET

    def upload_pack(self, folder: Path, request: bytes) -> None:
        listing = self.command == "GET"
        command = ["git", "upload-pack", "--stateless-rpc", *["--advertise-refs"] * listing, str(folder)]
        output = subprocess.run(command, input=request, capture_output=True).stdout
        self.reply(200, {"Content-Type": f"application/x-git-upload-pack-{'advertisement' if listing else 'result'}"},
                   b"001e# service=git-upload-pack\n0000" * listing + output)

    def log_message(self, *args: Any) -> None:
        pass


class TunnelProxy(QuietServer):
    """Takes every CONNECT to the one server `behind` it."""

    def __init__(self, behind: QuietServer) -> None:
        super().__init__(TunnelHandler)
        self.behind = behind


class TunnelHandler(BaseHTTPRequestHandler):
    server: TunnelProxy
    protocol_version = "HTTP/1.1"

    def do_CONNECT(self) -> None:
        self.server.requests.append(self.path)
        self.close_connection = True
        with socket.create_connection(("127.0.0.1", self.server.behind.server_port)) as far:
            self.send_response(200)
            self.end_headers()
            other = {self.connection: far, far: self.connection}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    def log_message(self, *args: Any) -> None:
        pass
