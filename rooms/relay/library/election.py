"""Who the host is. A new one is named only when the old one can no longer think it is."""

from typing import Literal, NamedTuple

# A client stops acting as the host 4 seconds after it sent the last ping that was answered.
SILENT_SECONDS = 5
LAGGING_SECONDS = 2.5

# There is a new term, or the host is to be asked to yield.
Outcome = Literal["appointed", "asked"] | None


class Candidate(NamedTuple):
    """A connected library player."""

    id: str
    joined: int
    quiet_for: float
    muted: bool
    hidden: bool

    @property
    def penalties(self) -> tuple[bool, ...]:
        """The worst first. A host is replaced only by somebody with lower ones."""
        return self.quiet_for > SILENT_SECONDS, self.muted, self.hidden

    @property
    def rank(self) -> tuple[int, ...]:
        return *self.penalties, self.quiet_for > LAGGING_SECONDS, self.joined


class HostElection:
    def __init__(self, epoch: int) -> None:
        self.host: str | None = None
        self._epoch = epoch
        self._terms = 0
        self._asked_at: float | None = None

    @property
    def term(self) -> str:
        """Names this host's term. It never comes again, not even after a restart."""
        return f"{self._epoch}.{self._terms}"

    def waits_for(self, player: str) -> bool:
        return player == self.host and self._asked_at is not None

    def review(self, candidates: list[Candidate], now: float, idle: str | None = None) -> Outcome:
        """`idle` is a player who is known not to be acting as the host at this moment."""
        best = min(candidates, key=lambda each: each.rank, default=None)
        host = next((each for each in candidates if each.id == self.host), None)
        if host is None or best is None:
            return self._appoint(best) if best or self.host else None
        has_yielded = host.id == idle or host.quiet_for > SILENT_SECONDS
        if self._asked_at is not None:
            is_due = has_yielded or now - self._asked_at > SILENT_SECONDS
            return self._appoint(best) if is_due else None
        if best.penalties >= host.penalties:
            return None
        if has_yielded:
            return self._appoint(best)
        self._asked_at = now
        return "asked"

    def _appoint(self, candidate: Candidate | None) -> Outcome:
        self.host = candidate.id if candidate else None
        self._terms += 1
        self._asked_at = None
        return "appointed"
