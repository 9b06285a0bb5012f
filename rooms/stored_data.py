"""What the privacy page lists. An app's `privacy` module has `entries()`, which returns these."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Model
from django.utils.translation import gettext as _
from django.utils.translation import ngettext


@dataclass(frozen=True)
class StoredData:
    """On the server. `what` and `kept` are whole sentences."""

    title: str
    what: str
    kept: str
    # The tables that it accounts for.
    models: tuple[type[Model], ...] = ()
    # More lines under `kept`: a name and a time.
    periods: tuple[tuple[str, timedelta], ...] = ()

    @property
    def worded_periods(self) -> list[tuple[str, str]]:
        return [(name, format_duration(period)) for name, period in self.periods]


@dataclass(frozen=True)
class Cookie:
    name: str
    purpose: str
    # None: until the browser is closed.
    age: timedelta | None = None

    @property
    def kept(self) -> str:
        return format_duration(self.age) if self.age else _("Until you close the browser")


@dataclass(frozen=True)
class BrowserData:
    """In the browser's local or session storage."""

    what: str


Entry = StoredData | Cookie | BrowserData


def format_duration(duration: timedelta) -> str:
    """Exactly, in the largest unit that divides it."""
    count = int(duration.total_seconds())
    if count % 60:
        text = ngettext("%(count)d second", "%(count)d seconds", count)
    elif (count := count // 60) % 60:
        text = ngettext("%(count)d minute", "%(count)d minutes", count)
    elif (count := count // 60) % 24:
        text = ngettext("%(count)d hour", "%(count)d hours", count)
    else:
        text = ngettext("%(count)d day", "%(count)d days", count := count // 24)
    return text % {"count": count}


def with_duration(text: str, duration: timedelta) -> str:
    """Fills `%(time)s`. The texts put it after a colon, where no language inflects it."""
    return text % {"time": format_duration(duration)}
