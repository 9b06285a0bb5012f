from django.utils.translation import gettext as _

from buzzar.models import QuizEvent
from buzzar.views.results import COOKIE
from rooms.stored_data import BrowserData, Cookie, Entry, StoredData


def entries() -> list[Entry]:
    return [
        StoredData(
            _("Quiz answers"),
            _(
                "Your answers, buzzes, team and points. The host can see and download them, "
                "with your name."
            ),
            _(
                "Until the room is deleted. Your name is removed from them when the room ends "
                "or you delete your data."
            ),
            (QuizEvent,),
        ),
        Cookie(COOKIE, _("Lets a quiz’s host open its results.")),
        BrowserData(_("If you host a quiz: its host key, until another player uses this browser.")),
    ]
