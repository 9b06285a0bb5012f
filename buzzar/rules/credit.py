"""Lag credit: how long before its arrival a press is taken to have happened. All in seconds."""

MAX_CREDIT = 0.150


def credit_for(round_trip: float) -> float:
    """For a press without a stamp, from its socket's lowest recent round trip."""
    return min(round_trip / 2, MAX_CREDIT)


def credit_limit(round_trip: float, slow_round_trip: float) -> float:
    """The longest one-way delay that these explain: a slow round trip, with a quick way back."""
    return min(max(slow_round_trip, round_trip) - round_trip / 2, MAX_CREDIT)


def stamped_credit(claimed: float, round_trip: float, slow_round_trip: float) -> float:
    """`claimed` is the time from a press's stamp to its arrival. It may be forged."""
    if claimed < 0:  # One of the clocks has jumped, so the stamp tells nothing.
        return credit_for(round_trip)
    return min(claimed, credit_limit(round_trip, slow_round_trip))
