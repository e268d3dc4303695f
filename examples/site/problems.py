"""What a practice site asks of puzzled, through stock generated gRPC code."""

from collections.abc import Generator
from typing import Any

import grpc
from google.protobuf.json_format import MessageToDict
from puzzled.v1 import judge_pb2, judge_pb2_grpc, pinball_pb2, pinball_pb2_grpc

Json = dict[str, Any]

CALL_SECONDS = 15
GAME_SECONDS = 300


class NotFound(Exception):
    """There is no such page."""


class Secret(Exception):
    """The page would give away the answer to a secret test."""


class Problems:
    """One channel to the service, which all of the site's threads share."""

    def __init__(self, channel: grpc.Channel, token: str, seed: int) -> None:
        self.seed = seed
        self.sets: dict[str, dict[str, judge_pb2.Test]] = {}
        self.judge = judge_pb2_grpc.JudgeServiceStub(channel)
        self.pinball = pinball_pb2_grpc.PinballServiceStub(channel)
        self.metadata = [("authorization", f"Bearer {token}")] if token else []

    def call(self, method: grpc.UnaryUnaryMultiCallable, request: object) -> Any:
        return method(request, timeout=CALL_SECONDS, metadata=self.metadata)

    def tests(self, puzzle: str) -> dict[str, judge_pb2.Test]:
        """Returns the site's own set. It never changes, so it is fetched once."""
        if puzzle not in self.sets:
            reply = self.call(self.judge.GetTests, judge_pb2.GetTestsRequest(puzzle=puzzle, seed=self.seed))
            self.sets[puzzle] = {test.name: test for test in reply.tests}
        return self.sets[puzzle]

    def test(self, puzzle: str, name: str) -> judge_pb2.Test:
        test = self.tests(puzzle).get(name)
        if test is None:
            raise NotFound(f"{puzzle} has no test named {name}")
        return test

    def pose(self, puzzle: str, language: str) -> Json:
        """Returns the statement and the names of the tests, but none of their answers."""
        request = judge_pb2.GetPuzzleRequest(puzzle=puzzle, language=language)
        posed = self.call(self.judge.GetPuzzle, request)
        return {
            "title": posed.title,
            "statement": posed.statement,
            "limits": {limit.name: [limit.min, limit.max] for limit in posed.limits},
            "tests": list(self.tests(puzzle)),
        }

    def check(self, puzzle: str, name: str, output: str) -> Json:
        """Judges a learner's output for one test, and explains any mistake on a sample."""
        test = self.test(puzzle, name)
        request = judge_pb2.CheckOutputRequest(
            puzzle=puzzle, input=test.input, output=output, verdict_only=not test.sample
        )
        checked = self.call(self.judge.CheckOutput, request)
        accepted = checked.verdict == judge_pb2.VERDICT_ACCEPTED
        if not test.sample:
            # Even the kind of fault, or the list of wrong cases, would let the answers be guessed one by one.
            return {"accepted": accepted, "message": "accepted" if accepted else "wrong; only a sample is explained"}
        return {
            "accepted": accepted,
            "message": checked.message,
            "wrong_cases": list(checked.wrong_cases),
            "working": checked.working_text,
        }

    def game(self, name: str, tick_ms: int) -> Generator[Json, None, None]:
        """Yields the header, frames and summary of a pinball sample's best game, as it is played."""
        test = self.test("pinball", name)
        if not test.sample:
            raise Secret("a best game shows the answer, so only the samples are played")
        text = judge_pb2.ParseTextRequest(puzzle="pinball", text=test.input)
        (case,) = self.call(self.judge.ParseText, text).cases
        request = pinball_pb2.SimulatePinballRequest(board=case.pinball.board)
        request.tick_interval.FromMilliseconds(tick_ms)
        stream = self.pinball.SimulatePinball(request, timeout=GAME_SECONDS, metadata=self.metadata)
        try:
            for message in stream:
                yield MessageToDict(message)
        finally:
            stream.cancel()  # frees the game at once if the visitor has left
