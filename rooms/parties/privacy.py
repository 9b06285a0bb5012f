from django.utils.translation import gettext as _

from rooms.parties.models import Result
from rooms.stored_data import Entry, StoredData


def entries() -> list[Entry]:
    return [
        StoredData(
            _("Parties"),
            _("Your votes, your place in each game, and the evening’s standings."),
            _("With the party, which is a room. Your name is removed when it ends."),
            (Result,),
        )
    ]
