"""Limits for each address. They live in the database, so all workers and restarts share them."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from django.conf import settings
from django.db.models import F, Value
from django.db.models.functions import Greatest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from rooms.addresses import address_group, is_unlimited
from rooms.models import Allowance
from rooms.refusals import RefusalError

T = TypeVar("T")

HOUR = 3600
CODE_MEMORY_SECONDS = 7 * 24 * HOUR


def stored_key(*parts: str) -> str:
    """Hashed, so that the table holds no address and no code."""
    return salted_hmac("rooms.allowances", " ".join(parts), algorithm="sha256").hexdigest()


@dataclass(frozen=True)
class Rate:
    """`burst` uses at once, of which one comes back every `refill` seconds."""

    name: str
    burst: int
    refill: float
    clock: Callable[[], float] = time.time

    def wait(self, who: str) -> int:
        """Seconds until `who` has a use again; 0 if they have one now."""
        row = Allowance.objects.filter(key=stored_key(self.name, who)).first()
        return max(0, math.ceil(row.whole_at - self._latest(self.clock()))) if row else 0

    def spend(self, who: str) -> int:
        """Takes one use and returns 0, or returns the seconds to wait for one."""
        if wait := self.wait(who):
            return wait
        key, now = stored_key(self.name, who), self.clock()
        Allowance.objects.bulk_create([Allowance(key=key, whole_at=now)], ignore_conflicts=True)
        spent = Allowance.objects.filter(key=key, whole_at__lte=self._latest(self.clock())).update(
            whole_at=Greatest(F("whole_at"), Value(now)) + self.refill
        )
        return 0 if spent else max(1, self.wait(who))

    def give_back(self, who: str) -> None:
        """Undoes one `spend`."""
        rows = Allowance.objects.filter(key=stored_key(self.name, who))
        rows.update(whole_at=F("whole_at") - self.refill)

    def _latest(self, now: float) -> float:
        return now + (self.burst - 1) * self.refill


def too_many(reason: str, wait: int) -> RefusalError:
    message = _("%(reason)s Try again in %(wait)d s.") % {"reason": reason, "wait": wait}
    return RefusalError("rate_limited", message, 429, wait)


def spend_hourly(name: str, per_hour: int, address: str, reason: str) -> None:
    rate = Rate(name, per_hour, HOUR / per_hour)
    if not is_unlimited(address) and (wait := rate.spend(address_group(address))):
        raise too_many(reason, wait)


def spend_new_room(address: str) -> None:
    reason = _("Too many rooms were made from your network.")
    spend_hourly("rooms", settings.ROOMS_PER_HOUR, address, reason)


def spend_new_guest(address: str) -> None:
    reason = _("Too many new players came from your network.")
    spend_hourly("guests", settings.GUESTS_PER_HOUR, address, reason)


class Guesses:
    """One address's wrong codes, keys and passwords."""

    def __init__(self, address: str) -> None:
        self.unlimited = is_unlimited(address)
        self.who = address_group(address)
        self.rate = Rate("guesses", settings.WRONG_GUESSES, settings.GUESS_REFILL_SECONDS)

    def attempt(self, secret: str, check: Callable[[], T | None]) -> T | None:
        """Runs `check`, which returns None for a wrong `secret`.

        Past the limit the refusal is the same for right and wrong, so it teaches nothing,
        except for secrets that this address has already used: one prankster in a pub must
        not lock the others out.
        """
        if self.unlimited:
            return check()
        key = stored_key("used", self.who, secret)
        used_before = Allowance.objects.filter(key=key).exists()
        if not used_before:
            self._refuse_for(self.rate.wait(self.who))
        found = check()
        if found is None:
            self.count_wrong()
        elif not used_before:
            memory = Allowance(key=key, whole_at=time.time() + CODE_MEMORY_SECONDS)
            Allowance.objects.bulk_create([memory], ignore_conflicts=True)
        return found

    def count_wrong(self) -> None:
        if not self.unlimited:
            self._refuse_for(self.rate.spend(self.who))

    def _refuse_for(self, wait: int) -> None:
        if wait:
            raise too_many(_("Too many wrong codes or passwords came from your network."), wait)


def forget_whole_allowances() -> None:
    Allowance.objects.filter(whole_at__lt=time.time()).delete()
