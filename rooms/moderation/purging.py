"""Chat and addresses are kept only as long as moderators need them."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from rooms.models import Seat
from rooms.moderation.models import Announcement, Report, Sanction, not_expired


def purge() -> None:
    cutoff = timezone.now() - timedelta(days=settings.EVIDENCE_DAYS)
    Report.objects.filter(created_at__lt=cutoff).delete()
    Announcement.objects.filter(expires_at__lt=cutoff).delete()
    Seat.objects.exclude(address="").filter(joined_at__lt=cutoff).update(address="")
    still_needed = Q(not_expired(), kind=Sanction.Kind.ADDRESS_BAN, undone=False)
    old = Sanction.objects.exclude(address="").filter(created_at__lt=cutoff)
    old.exclude(still_needed).update(address="")
