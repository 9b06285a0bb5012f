from django.conf import settings
from django.db import models


class RecoveryCode(models.Model):
    """With it, an account's owner can set a new password once."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="recovery_code"
    )
    code_hash = models.CharField(max_length=64)
    created_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.user.get_username()
