from django.utils.translation import gettext as _

from rooms.stored_data import BrowserData, Entry


def entries() -> list[Entry]:
    return [
        BrowserData(
            _(
                "A game on another site that uses this site’s rooms keeps your guest’s id there, "
                "until you clear the browser’s data."
            )
        )
    ]
