"""The HTTP side of a small practice site. docs/site.md walks through it."""

import json
import os
import secrets
import sys
from collections.abc import Generator
from contextlib import closing, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain
from urllib.parse import parse_qsl, urlsplit

import grpc
from channel import open_channel
from problems import Json, NotFound, Problems, Secret

MAX_OUTPUT = 1 << 20
MAX_TICK_MS = 1000


def read_seed() -> int:
    """Returns the seed of the secret tests. The set that has none is public, so it is never used."""
    text = os.environ.get("PUZZLE_SEED", "")
    if not text:
        print("PUZZLE_SEED is not set, so the secret tests will change at the next start", file=sys.stderr)
        return secrets.randbits(64)
    if not text.isdecimal() or int(text) >> 64:
        sys.exit("PUZZLE_SEED must be a number from 0 to 2^64 - 1")
    return int(text)


def connect() -> Problems:
    token = os.environ.get("PUZZLE_TOKEN", "")
    private = bool(token) and os.environ.get("PUZZLE_PLAINTEXT_TOKEN") != "1"
    return Problems(open_channel(os.environ.get("PUZZLE_ADDR", "127.0.0.1:50051"), private), token, read_seed())


problems = connect()


def describe(failure: grpc.RpcError) -> tuple[HTTPStatus, Json]:
    """Tells the visitor's mistakes from the site's own troubles, which go to the log."""
    reason = dict(failure.trailing_metadata() or ()).get("puzzled-error-reason")
    if reason == "ERROR_REASON_UNKNOWN_NAME":
        return HTTPStatus.NOT_FOUND, {"error": failure.details()}
    print(f"puzzled failed: {failure.code().name} {reason} {failure.details()!r}", file=sys.stderr)
    return HTTPStatus.SERVICE_UNAVAILABLE, {"error": "the judge is not available; try again soon"}


class Handler(BaseHTTPRequestHandler):
    timeout = 30

    def serve(self) -> None:
        with suppress(ConnectionError):  # the visitor has left
            try:
                self.route()
            except NotFound as missing:
                self.send_json(HTTPStatus.NOT_FOUND, {"error": str(missing)})
            except Secret as secret:
                self.send_json(HTTPStatus.FORBIDDEN, {"error": str(secret)})
            except ValueError as fault:
                self.send_json(HTTPStatus.BAD_REQUEST, {"error": str(fault)})
            except grpc.RpcError as failure:
                self.send_json(*describe(failure))

    do_GET = do_POST = serve

    def route(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        match [self.command, *url.path.strip("/").split("/")]:
            case ["GET", puzzle] if puzzle:
                self.send_json(HTTPStatus.OK, problems.pose(puzzle, query.get("language", "")))
            case ["GET", puzzle, test]:
                self.send(HTTPStatus.OK, "text/plain", problems.test(puzzle, test).input)
            case ["POST", puzzle, test]:
                self.send_json(HTTPStatus.OK, problems.check(puzzle, test, self.read_output()))
            case ["GET", "pinball", test, "game"]:
                tick_ms = query.get("tick_ms", "100")
                if not tick_ms.isdecimal() or int(tick_ms) > MAX_TICK_MS:
                    raise ValueError(f"tick_ms must be a number from 0 to {MAX_TICK_MS}")
                self.relay(problems.game(test, int(tick_ms)))
            case _:
                raise NotFound("try /PUZZLE, /PUZZLE/TEST or /pinball/TEST/game")

    def read_output(self) -> str:
        size = int(self.headers.get("Content-Length", -1))
        if not 0 <= size <= MAX_OUTPUT:
            raise ValueError(f"an output needs a Content-Length, of at most {MAX_OUTPUT}")
        return self.rfile.read(size).decode("utf-8-sig")

    def relay(self, game: Generator[Json, None, None]) -> None:
        """Passes a game on as server-sent events."""
        with closing(game):
            header = next(game)  # until this has come, a failure can still have its own status
            self.send(HTTPStatus.OK, "text/event-stream", "")
            try:
                for message in chain([header], game):
                    self.send_event(message)
            except grpc.RpcError as failure:
                self.send_event(describe(failure)[1])

    def send_event(self, message: Json) -> None:
        self.wfile.write(f"data: {json.dumps(message)}\n\n".encode())

    def send_json(self, status: HTTPStatus, body: Json) -> None:
        self.send(status, "application/json", json.dumps(body, ensure_ascii=False, indent=2) + "\n")

    def send(self, status: HTTPStatus, media_type: str, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(text.encode())


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", 8000))), Handler)
    print(f"serving on 127.0.0.1:{server.server_port}", file=sys.stderr)
    server.serve_forever()
