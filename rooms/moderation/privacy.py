from datetime import timedelta

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.utils.translation import gettext as _

from rooms.moderation.models import Report, Sanction
from rooms.stored_data import Entry, StoredData, with_duration


def entries() -> list[Entry]:
    evidence = timedelta(days=settings.EVIDENCE_DAYS)
    return [
        StoredData(
            _("Reports"),
            _(
                "Who reported whom and why, with the IP address of the reported player, and the "
                "room’s names and recent chat. Only moderators see them."
            ),
            with_duration(_("Time kept, also if you delete your data: %(time)s."), evidence),
            (Report,),
        ),
        StoredData(
            _("Moderators’ actions"),
            _(
                "A mute, rename, kick or ban, with your name at the time, your IP address and the "
                "reason. A log says what staff have changed, and can name you."
            ),
            with_duration(
                _(
                    "With no time limit, also if you delete your data. Only the log then keeps "
                    "your name. The address is kept while it is banned, or else: %(time)s."
                ),
                evidence,
            ),
            (Sanction, LogEntry),
        ),
    ]
