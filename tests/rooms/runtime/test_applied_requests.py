from rooms.runtime.applied_requests import MAX_SENDERS, AppliedRequests


def test_any_number_of_requests_is_remembered_however_much_the_others_send():
    applied = AppliedRequests()
    for sender in ("host", *range(500)):
        for number in range(1, 5001 if sender == "host" else 10):
            applied.add(f"{sender}-{number}")
    applied = AppliedRequests(applied.dump())
    assert all(f"host-{number}" in applied for number in range(1, 5001))
    assert "host-5001" not in applied
    assert "stranger-1" not in applied


def test_a_refused_request_is_not_taken_for_applied_until_it_is():
    applied = AppliedRequests()
    applied.refuse("a-1")
    applied.add("a-2")
    for number in range(1000):
        applied.refuse(f"loud-{number}")
    applied = AppliedRequests(applied.dump())
    assert "a-1" not in applied
    applied.add("a-1")
    assert "a-1" in applied
    assert "a-2" in applied


def test_the_senders_who_were_silent_longest_are_forgotten():
    applied = AppliedRequests()
    for number in range(MAX_SENDERS + 1):
        applied.add(f"{number}-1")
        applied.add(f"host-{number}")
    assert len(applied.dump().split()) == MAX_SENDERS
    assert ("0-1" in applied, "host-0" in applied) == (False, True)
