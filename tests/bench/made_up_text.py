"""Seeded text for benchmarks: a site's log messages, and bugs in which people paste them."""

import itertools
import random
from typing import Any

FILED = "2020-09-01T00:00:00Z"
FAULTS = ["failed to", "could not", "error during", "unable to"]
OPENINGS = FAULTS + ["Finished", "Watching", "Created", "Retrying"]


class Writer:
    """A few words are common and most are rare. Each message recurs, with other times, names and addresses."""

    def __init__(self, messages: int = 60_000) -> None:
        self.chance = random.Random(1)
        syllables = [start + vowel for start in ["b", "d", "gr", "k", "l", "m", "pl", "r", "s", "t"] for vowel in "aeo"]
        self.vocabulary = list(dict.fromkeys("".join(self.chance.choices(syllables, k=self.chance.randint(2, 4)))
                                             for _ in range(9000)))
        self.weights = list(itertools.accumulate(1 / (10 + rank) for rank in range(len(self.vocabulary))))
        self.messages = [self.message(OPENINGS) for _ in range(messages)]

    def words(self, least: int, most: int) -> str:
        return " ".join(self.chance.choices(self.vocabulary, cum_weights=self.weights,
                                            k=self.chance.randint(least, most)))

    def message(self, openings: list[str]) -> str:
        return f"{self.chance.choice(openings)} {self.words(3, 5)}: {self.words(3, 6)}"

    def fault(self) -> str:
        """A message that nothing else has."""
        return self.message(FAULTS)

    def line(self, message: str | None = None, level: str = "E") -> str:
        bits = self.chance.getrandbits(48)
        return (f"{level}0914 08:{bits % 59:02}:{bits % 53:02}.{bits % 10**6:06} 7 worker.go:{bits % 701}] "
                f"{message or self.chance.choice(self.messages)} "
                f"pod=api-{bits >> 8:010x} 10.1.{bits % 251}.{bits % 241}")

    def log(self, size: int, messages: int) -> str:
        """About `size` bytes of the first `messages`. A line in ten is an error."""
        return "".join(self.line(self.messages[self.chance.randrange(messages)], "I" if n % 10 else "E") + "\n"
                       for n in range(size // len(self.line())))

    def bug(self, number: int, fault: str, size: int) -> dict[str, Any]:
        """It quotes `fault`, and then talk and pasted lines take turns until it has `size` bytes."""
        texts = [self.line(fault)]
        while sum(map(len, texts)) < size:
            texts += [self.words(20, 30) + ".", "\n".join(self.line() for _ in range(self.chance.randint(5, 15)))]
        return {"id": number, "summary": self.words(6, 8), "status": "NEW", "creation_time": FILED,
                "comments": [{"count": n, "text": text, "creation_time": FILED} for n, text in enumerate(texts)]}
