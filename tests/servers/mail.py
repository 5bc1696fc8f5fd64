"""A stand-in mail server on loopback."""

import base64
import email
import email.policy
import socketserver
import threading
from email.message import EmailMessage
from typing import Any

REPLIES = {"EHLO": "250-hello\r\n250 AUTH PLAIN", "AUTH": "235 welcome", "QUIT": "221 bye"}


class Conversation(socketserver.StreamRequestHandler):
    server: "MailServer"

    def say(self, text: str) -> None:
        self.wfile.write(text.encode() + b"\r\n")

    def handle(self) -> None:
        self.say("421 not now" if self.server.refusing else "220 ready")
        for line in self.rfile:
            verb = line[:4].decode()
            if verb == "AUTH":
                self.say("334 ")
                self.server.logins.append(base64.b64decode(self.rfile.readline()).decode().split("\0")[1:])
            elif verb == "RCPT":
                address = line.decode().split("<")[1].split(">")[0]
                if address in self.server.refusals:
                    self.say(self.server.refusals[address])
                    continue
                self.server.recipients.append(address)
            elif verb == "DATA":
                self.say("354 go on")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.messages.append(email.message_from_bytes(text, policy=email.policy.default))
                if self.server.receipt is None:
                    return
                self.say(self.server.receipt)
                continue
            self.say(REPLIES.get(verb, "250 ok"))


class MailServer(socketserver.ThreadingTCPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Conversation)
        self.url = f"smtp://127.0.0.1:{self.server_address[1]}"
        self.refusing = False
        self.refusals: dict[str, str] = {}  # the reply to RCPT for these addresses
        self.receipt: str | None = "250 queued"  # the reply to a whole message; None hangs up
        self.messages: list[EmailMessage] = []
        self.recipients: list[str] = []
        self.logins: list[list[str]] = []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *exception: Any) -> None:
        self.shutdown()
        self.server_close()
