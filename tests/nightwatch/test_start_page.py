import pytest

from rooms.moderation.policy import policy


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("switch", "value", "status"),
    [("kinds_off", {"nightwatch"}, 403), ("allow_new_rooms", False, 503)],
)
def test_the_start_page_offers_no_match_that_would_be_refused(
    client, monkeypatch, switch, value, status
):
    assert client.get("/nightwatch/").status_code == 200
    monkeypatch.setattr(policy, switch, value)
    assert client.get("/nightwatch/").status_code == status
