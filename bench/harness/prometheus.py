"""Reads the server's Prometheus metrics from /metrics."""

import math

from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

from bench.harness.servers import METRICS_TOKEN, RunningServer

# A cumulative histogram: each upper bound, and the number of observations up to it.
Buckets = dict[float, float]


async def read_samples(server: RunningServer) -> list[Sample]:
    reply = await server.http.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"})
    families = text_string_to_metric_families(reply.raise_for_status().text)
    return [sample for family in families for sample in family.samples]


async def read_buckets(server: RunningServer, name: str) -> Buckets:
    return {
        float(sample.labels["le"]): sample.value
        for sample in await read_samples(server)
        if sample.name == f"{name}_bucket"
    }


def p99_bound(before: Buckets, after: Buckets) -> float:
    """The lowest bucket bound that covers 99% of the observations between the two readings."""
    counts = {bound: after[bound] - before[bound] for bound in after}
    if not (total := counts[math.inf]):
        return math.nan
    return min(bound for bound, count in counts.items() if count >= 0.99 * total)
