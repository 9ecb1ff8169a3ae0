"""One line on stderr that says what is being counted, shown only when the wait is long."""

import sys
import threading
import time
from typing import Self

QUIET_SECONDS = 2.0
_TICK_SECONDS = 0.5


class Progress:
    """A context manager. It writes from a thread of its own, while the caller waits for a query."""

    def __init__(self) -> None:
        self._step = "Opening the data"
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._tick, daemon=True)

    def step(self, text: str) -> None:
        self._step = text

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _tick(self) -> None:
        start = time.monotonic()
        line = ""
        wait = QUIET_SECONDS
        while not self._done.wait(wait):
            seconds = time.monotonic() - start
            # Padded, so that it covers a longer line before it.
            line = f"{self._step}: {seconds:.0f} s so far. Interrupt to stop.".ljust(len(line))
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            wait = _TICK_SECONDS
        if line:  # Erase it.
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
