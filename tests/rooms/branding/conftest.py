import pytest

from rooms.branding import current
from rooms.moderation.policy import policy


@pytest.fixture
def save(admin_client, django_capture_on_commit_callbacks, monkeypatch):
    """Posts a form of the admin. This process's copies are put back afterwards."""
    monkeypatch.setattr(current, "_current", current.current_branding())
    for name, value in vars(policy).items():
        monkeypatch.setattr(policy, name, value)
    policy.revision = -1

    def post(page, **fields):
        with django_capture_on_commit_callbacks(execute=True):
            return admin_client.post(f"/admin/branding/{page}", fields)

    return post
