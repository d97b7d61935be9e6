from collections.abc import Callable
from typing import TypeVar

_Buffer = TypeVar("_Buffer")

class Scanner:
    """`twin.Scanner` in C. One thread at a time may use it."""

    def __init__(self, row: str, columns: list[tuple[str, int]], mode: int, /) -> None: ...
    def scan(
        self, data: bytes | memoryview, base: int, start: int, stop: int, /
    ) -> tuple[int, bytes]:
        """Where it stopped, and two int64 for each unreadable value: its row and its column."""

    def take(
        self, allocate: Callable[[int], _Buffer], /
    ) -> tuple[int, int, list[tuple[int, _Buffer | None, _Buffer, _Buffer, _Buffer]]]:
        """Rows, lone surrogates, and each column's nulls, validity, values, item offsets, text."""

    def held(self) -> int: ...
    def found(self) -> list[tuple[str, int]]: ...
