from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from rooms.catalogue.models import Release
from rooms.stored_data import Entry, StoredData


def entries() -> list[Entry]:
    addresses = Release.objects.exclude(address="").values_list("address", flat=True)
    if not (hosts := sorted({urlsplit(address).netloc for address in addresses})):
        return []
    what = _(
        "Your browser loads some games from these servers: %(hosts)s. They get your IP address, "
        "and can learn the names in your room and what happens in the game."
    )
    return [
        StoredData(
            _("Games from other servers"),
            what % {"hosts": ", ".join(hosts)},
            _("Their operators decide what they keep."),
        )
    ]
