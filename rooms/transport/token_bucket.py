"""Rate limits that are checked for every message, so they stay in memory."""


class TokenBucket:
    """Holds `burst` tokens, and regains `per_second` of them each second."""

    __slots__ = ("burst", "checked_at", "per_second", "tokens")

    def __init__(self, burst: float, per_second: float, now: float) -> None:
        self.burst = self.tokens = burst
        self.per_second = per_second
        self.checked_at = now

    def take(self, now: float, amount: float = 1) -> bool:
        tokens = self.tokens + (now - self.checked_at) * self.per_second
        if tokens > self.burst:  # Quicker than `min`.
            tokens = self.burst
        self.checked_at = now
        enough = tokens >= amount
        self.tokens = tokens - amount if enough else tokens
        return enough
