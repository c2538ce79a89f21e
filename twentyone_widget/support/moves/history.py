"""A game's record of what has happened, which its views read and cannot change."""

from collections.abc import Callable, Sequence
from typing import TypeVar, overload

Event = TypeVar("Event")


class History(Sequence[Event]):
    """A read-only view of a game's list of events. Each watcher is called after every move."""

    def __init__(self, events: list[Event]) -> None:
        self._events = events
        self._watchers: list[Callable[[], None]] = []

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> list[Event]: ...
    def __getitem__(self, index: int | slice) -> Event | list[Event]:
        return self._events[index]

    def __len__(self) -> int:
        return len(self._events)

    def since_last(self, kind: type) -> list[Event]:
        """Return the latest event of this kind and all after it, without reading the whole game."""
        start = len(self) - 1
        while start > 0 and not isinstance(self[start], kind):
            start -= 1
        return self[start:]

    def watch(self, watcher: Callable[[], None]) -> None:
        self._watchers.append(watcher)

    def tell_watchers(self) -> None:
        for watcher in self._watchers:
            watcher()
