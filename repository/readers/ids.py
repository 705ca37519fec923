"""Keeps the ids of a file's records or members apart, so that none replaces another."""


class Ids:
    def __init__(self) -> None:
        self._taken: dict[str, int] = {}

    @property
    def count(self) -> int:
        return len(self._taken)

    def unique(self, wanted: str) -> str:
        """The id itself the first time, and then with a number: "a (2)"."""
        given = wanted
        while given in self._taken:
            self._taken[wanted] += 1
            given = f"{wanted} ({self._taken[wanted]})"
        self._taken[given] = 1
        return given
