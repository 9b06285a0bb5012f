"""What this worker counts. /metrics shows every worker's figures, whichever one is asked."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]
registry = CollectorRegistry()

ROOMS = Gauge("gamesite_rooms", "Rooms running", registry=registry)
SOCKETS = Gauge("gamesite_sockets", "Sockets open", registry=registry)
MESSAGES = Counter("gamesite_messages", "Messages received from sockets", registry=registry)
SENT_BYTES = Counter("gamesite_sent_bytes", "Bytes sent to sockets", registry=registry)
CLOSES = Counter(
    "gamesite_closes",
    "Sockets that the server closed; too_slow is a slow reader",
    ["reason"],
    registry=registry,
)
REFUSALS = Counter("gamesite_refusals", "Requests refused", ["code"], registry=registry)
LEASES_LOST = Counter("gamesite_leases_lost", "Times that the lease lapsed", registry=registry)
TICK_LATENESS = Histogram(
    "gamesite_tick_lateness_seconds",
    "How late rooms' repeating timers fired",
    buckets=[0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1],
    registry=registry,
)
