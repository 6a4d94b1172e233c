"""What the server takes on, and how it says no."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 25_000_000
    unpacked_bytes: int = 250_000_000
    characters: int = 10_000_000
    documents: int = 10_000
    requests: int = 64
    """In progress at once."""
    long_requests: int = 8
    """Of those, how many may be at a worker or waiting for one."""
    workers: int = 2
    short_bytes: int = 30_000
    """A larger request goes to a worker."""
    body_seconds: float = 60
    work_seconds: float = 600
    worker_bytes: int = 8_000_000_000

    def __str__(self) -> str:
        return (
            f"A request may hold {self.body_bytes / 1e6:g} MB ({self.unpacked_bytes / 1e6:g} MB "
            f"unpacked), {self.documents:,} documents and {self.characters:,} characters of text; "
            f"more gets 413. {self.requests} requests may be in progress, {self.long_requests} of "
            "them long ones; more get 503."
        )


class Refusal(Exception):
    """A request that is answered with this status and reason."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(status, detail)
        self.status, self.detail = status, detail


def too_large(what: str) -> Refusal:
    return Refusal(413, f"{what}. Split it, or use `genelink annotate`.")


def busy(what: str) -> Refusal:
    return Refusal(503, f"The server is busy with {what}. Try again in a moment.")
