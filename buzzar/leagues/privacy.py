from django.utils.translation import gettext as _

from buzzar.leagues.models import Correction, Entrant, League, Night, SeatResult
from buzzar.leagues.views.tables import COOKIE
from rooms.stored_data import Cookie, Entry, StoredData


def entries() -> list[Entry]:
    return [
        StoredData(
            _("Quiz leagues"),
            _(
                "The leagues that you make, and your name, team and points in each night of a "
                "league. Whoever has the league’s code or link can see its table."
            ),
            _("Until the league is deleted, or you delete your data."),
            (League, Night, Entrant, SeatResult, Correction),
        ),
        Cookie(COOKIE, _("Remembers that you have given a league’s code.")),
    ]
