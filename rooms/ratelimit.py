"""Limits for each address. They live in the database, so all workers and restarts share them."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from django.conf import settings
from django.db.models import F, QuerySet, Value
from django.db.models.functions import Greatest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from rooms.addresses import address_group, is_unlimited
from rooms.exceptions import RefusalError
from rooms.models import RateLimit
from rooms.prepared import first, prepared

T = TypeVar("T")

HOUR = 3600
CODE_MEMORY_SECONDS = 7 * 24 * HOUR
# A bucket that is this close to full may be purged while its request waits for the database.
PURGE_MARGIN_SECONDS = 60


def stored_key(*parts: str) -> str:
    """Hashed, so that the table holds no address and no code. Stored keys depend on the salt."""
    return salted_hmac("rooms.allowances", " ".join(parts), algorithm="sha256").hexdigest()


@prepared
def rows_with_key(key: str) -> QuerySet[RateLimit]:
    return RateLimit.objects.filter(key=key)


@dataclass(frozen=True)
class Rate:
    """`burst` uses at once, of which one comes back every `refill` seconds."""

    name: str
    burst: int
    refill: float
    clock: Callable[[], float] = time.time

    def wait(self, who: str) -> int:
        """Seconds until `who` has a use again; 0 if they have one now."""
        return self._wait(first(rows_with_key(stored_key(self.name, who))))

    def _wait(self, row: RateLimit | None) -> int:
        return max(0, math.ceil(row.full_at - self._latest(self.clock()))) if row else 0

    def spend(self, who: str) -> int:
        """Takes one use and returns 0, or returns the seconds to wait for one."""
        key, now = stored_key(self.name, who), self.clock()
        if wait := self._wait(row := first(rows_with_key(key))):
            return wait
        if not row or row.full_at < now + PURGE_MARGIN_SECONDS:
            RateLimit.objects.bulk_create([RateLimit(key=key, full_at=now)], ignore_conflicts=True)
        spent = RateLimit.objects.filter(key=key, full_at__lte=self._latest(self.clock())).update(
            full_at=Greatest(F("full_at"), Value(now)) + self.refill
        )
        return 0 if spent else max(1, self.wait(who))

    def refund(self, who: str) -> None:
        """Undoes one `spend`."""
        rows = RateLimit.objects.filter(key=stored_key(self.name, who))
        rows.update(full_at=F("full_at") - self.refill)

    def _latest(self, now: float) -> float:
        return now + (self.burst - 1) * self.refill


def rate_limited(reason: str, wait: int) -> RefusalError:
    message = _("%(reason)s Try again in %(wait)d s.") % {"reason": reason, "wait": wait}
    return RefusalError("rate_limited", message, 429, wait)


def check_hourly_limit(
    name: str, per_hour: int, address: str, reason: str, *, spends: bool = True
) -> None:
    rate = Rate(name, per_hour, HOUR / per_hour)
    check = rate.spend if spends else rate.wait
    if not is_unlimited(address) and (wait := check(address_group(address))):
        raise rate_limited(reason, wait)


def check_room_limit(address: str, *, spends: bool = True) -> None:
    reason = _("Too many rooms were made from your network.")
    check_hourly_limit("rooms", settings.ROOMS_PER_HOUR, address, reason, spends=spends)


def check_guest_limit(address: str) -> None:
    reason = _("Too many new players came from your network.")
    check_hourly_limit("guests", settings.GUESTS_PER_HOUR, address, reason)


class GuessLimit:
    """One address's wrong codes, keys and passwords."""

    def __init__(self, address: str) -> None:
        self.unlimited = is_unlimited(address)
        self.who = address_group(address)
        self.rate = Rate("guesses", settings.WRONG_GUESSES, settings.GUESS_REFILL_SECONDS)

    def attempt(self, secret: str, check: Callable[[], T | None]) -> T | None:
        """Runs `check`, which returns None for a wrong `secret`.

        Past the limit the refusal is the same for right and wrong, so it teaches nothing,
        except for secrets that this address has already used: one person in a pub must
        not be able to lock the others out.
        """
        if self.unlimited:
            return check()
        key = stored_key("used", self.who, secret)
        used_before = bool(rows_with_key(key))
        if not used_before:
            self._refuse_for(self.rate.wait(self.who))
        found = check()
        if found is None:
            self.count_wrong()
        elif not used_before:
            memory = RateLimit(key=key, full_at=time.time() + CODE_MEMORY_SECONDS)
            RateLimit.objects.bulk_create([memory], ignore_conflicts=True)
        return found

    def count_wrong(self) -> None:
        if not self.unlimited:
            self._refuse_for(self.rate.spend(self.who))

    def _refuse_for(self, wait: int) -> None:
        if wait:
            raise rate_limited(_("Too many wrong codes or passwords came from your network."), wait)


def purge_rate_limits() -> None:
    RateLimit.objects.filter(full_at__lt=time.time()).delete()
