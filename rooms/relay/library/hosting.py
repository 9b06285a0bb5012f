"""Who the host is. A new one is named only when the old one can no longer think it is."""

from collections.abc import Callable
from typing import NamedTuple

# A client stops acting as the host 4 seconds after it sent the last ping that was answered.
SILENT_SECONDS = 5
LAGGING_SECONDS = 2.5


class Candidate(NamedTuple):
    """A connected library player."""

    id: str
    joined: int
    quiet_for: float
    muted: bool
    hidden: bool

    @property
    def flaws(self) -> tuple[bool, ...]:
        """The worst first. A host is replaced only by somebody with lesser ones."""
        return self.quiet_for > SILENT_SECONDS, self.muted, self.hidden

    @property
    def rank(self) -> tuple[int, ...]:
        return *self.flaws, self.quiet_for > LAGGING_SECONDS, self.joined


class Hosting:
    def __init__(
        self, epoch: int, announce: Callable[[], None], ask_to_yield: Callable[[str], None]
    ) -> None:
        self.host: str | None = None
        self._epoch = epoch
        self._announce = announce
        self._ask_to_yield = ask_to_yield
        self._terms = 0
        self._asked_at: float | None = None

    @property
    def term(self) -> str:
        """Names this host's time in office. It never comes again, not even after a restart."""
        return f"{self._epoch}.{self._terms}"

    def waits_for(self, player: str) -> bool:
        return player == self.host and self._asked_at is not None

    def review(self, candidates: list[Candidate], now: float, idle: str | None = None) -> None:
        """`idle` is a player who is known not to be acting as the host at this moment."""
        best = min(candidates, key=lambda each: each.rank, default=None)
        host = next((each for each in candidates if each.id == self.host), None)
        if host is None or best is None:
            if best or self.host:
                self._appoint(best)
            return
        has_let_go = host.id == idle or host.quiet_for > SILENT_SECONDS
        if self._asked_at is not None:
            if has_let_go or now - self._asked_at > SILENT_SECONDS:
                self._appoint(best)
        elif best.flaws < host.flaws:
            if has_let_go:
                self._appoint(best)
            else:
                self._asked_at = now
                self._ask_to_yield(host.id)

    def _appoint(self, candidate: Candidate | None) -> None:
        self.host = candidate.id if candidate else None
        self._terms += 1
        self._asked_at = None
        self._announce()
