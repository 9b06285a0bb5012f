"""The results as Markdown and as a chart."""

import math
import re

from bench.compare.results import Results, ScenarioResult, Summary, evaluate, summarize
from bench.compare.scenarios import MAIN_SERVERS, SCENARIOS, Target
from bench.harness.compared_servers import GAMESITE_SERVERS, SERVERS
from bench.loads.capacity import MAX_THROUGHPUT

BEGIN, END = "<!-- results: written by `bench compare --write` -->", "<!-- end of results -->"
CHART = "performance.svg"
CHART_TITLE = "Relay, 20 rooms of 16: the most deliveries a second"
CHART_STYLE = """
text { font: 14px system-ui, sans-serif; fill: #1f2328 }
.page { fill: #fff } .ours { fill: #6d4aff } .peer { fill: #848d97 } path { stroke: #1f2328 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .page { fill: #0d1117 } .ours { fill: #9d86ff } path { stroke: #e6edf3 }
}
"""
LOWER_BOUND_NOTE = "†: the generator or a hypervisor held a run back."
ERRORS_NOTE = "‡: a run broke off, lost messages or closed sockets."


def format_number(value: float) -> str:
    """To three significant digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def format_cell(summary: Summary) -> str:
    if math.isnan(summary.median):
        return "failed"
    text, low, high = map(format_number, (summary.median, summary.min, summary.max))
    spread = f" ({low}–{high})" if low != high else ""
    return text + spread + " †" * summary.is_lower_bound + " ‡" * summary.has_errors


def format_ratio(result: ScenarioResult, metric: str, peer: str) -> str:
    ours, theirs = (summarize(result.runs[each], metric).median for each in ("gamesite", peer))
    return f"{format_number(ours / theirs)} times" if ours > 0 and theirs > 0 else "unknown"


def format_verdict(target: Target, result: ScenarioResult) -> str:
    verdict = f"{target.description}: **{evaluate(target, result.runs)}**"
    if target.peer and not target.offset:
        return f"{verdict} ({format_ratio(result, target.metric, target.peer)})"
    return verdict


def format_cells(result: ScenarioResult, metric: str, servers: list[str]) -> list[str]:
    return [
        format_cell(summarize(result.runs[server], metric)) if server in result.runs else ""
        for server in servers
    ]


def format_table(heading: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])


def main_table(results: Results) -> str:
    rows = []
    for name, scenario in SCENARIOS.items():
        if not (result := results.scenarios.get(name)):
            rows.append([scenario.title, "not measured", *[""] * len(MAIN_SERVERS), ""])
            continue
        metrics = [*(target.metric for target in scenario.targets), *scenario.extra_metrics]
        for index, metric in enumerate(dict.fromkeys(metrics)):
            notes = [
                format_verdict(each, result) for each in scenario.targets if each.metric == metric
            ]
            if peer := scenario.reference:
                notes.append(f"{format_ratio(result, metric, peer)} {SERVERS[peer].title}")
            cells = format_cells(result, metric, MAIN_SERVERS)
            rows.append(["" if index else scenario.title, metric, *cells, "; ".join(notes)])
    titles = [SERVERS[server].title for server in MAIN_SERVERS]
    return format_table(["Load", "Figure", *titles, "Target"], rows)


def other_servers_table(results: Results) -> str:
    servers, rows = [server for server in SERVERS if server not in MAIN_SERVERS], []
    for name, scenario in SCENARIOS.items():
        if (result := results.scenarios.get(name)) and result.runs.keys() & servers:
            metric = scenario.targets[0].metric
            rows.append([scenario.title, metric, *format_cells(result, metric, servers)])
    titles = [f"{SERVERS[server].title}, one run" for server in servers]
    return format_table(["Load", "Figure", *titles], rows) if rows else ""


def markdown(results: Results) -> str:
    grid = f"{main_table(results)}\n\n{other_servers_table(results)}".strip()
    environments: dict[str, list[str]] = {}
    for name, result in results.scenarios.items():
        repeats = len(result.runs["gamesite"])
        description = f"The median of {repeats} (least–most)" if repeats > 1 else "One run"
        environments.setdefault(f"{description}, {result.environment}", []).append(f"`{name}`")
    notes = [note for note in (LOWER_BOUND_NOTE, ERRORS_NOTE) if note[0] in grid]
    notes += [
        environment if len(environments) == 1 else f"{', '.join(names)}: {environment}"
        for environment, names in environments.items()
    ]
    return "\n\n".join([grid, *notes])


def with_results(page: str, results: Results) -> str:
    picture = f"![{CHART_TITLE}]({CHART})\n\n" if "capacity" in results.scenarios else ""
    section = f"{BEGIN}\n\n{picture}{markdown(results)}\n\n{END}"
    marked = f"{re.escape(BEGIN)}.*{re.escape(END)}"
    page, count = re.subn(marked, lambda _: section, page, flags=re.DOTALL)
    if not count:
        raise ValueError(f"The page has no section from {BEGIN} to {END}.")
    return page


def chart(capacity: ScenarioResult) -> str:
    """A bar for each median, with an error bar from the minimum to the maximum."""
    summaries = {server: summarize(runs, MAX_THROUGHPUT) for server, runs in capacity.runs.items()}
    bars = [(server, each) for server, each in summaries.items() if not math.isnan(each.median)]
    bars.sort(key=lambda bar: -bar[1].median)
    left, scale = 220, 360 / max((each.max for _, each in bars), default=1)
    height = 56 + 32 * len(bars)
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {height}" width="720">',
        f"<style>{CHART_STYLE}</style>",
        f'<rect class="page" width="720" height="{height}" rx="8"/>',
        f'<text x="16" y="28" style="font-weight: 600">{CHART_TITLE}</text>',
    ]
    for index, (server, each) in enumerate(bars):
        y, kind = 58 + 32 * index, "ours" if server in GAMESITE_SERVERS else "peer"
        low, high = left + scale * each.min, left + scale * each.max
        title = SERVERS[server].title
        label = "at least " * each.is_lower_bound + format_number(each.median)
        shapes += [
            f'<text x="{left - 10}" y="{y + 5}" text-anchor="end">{title}</text>',
            f'<rect class="{kind}" x="{left}" y="{y - 10}" height="20"'
            f' width="{scale * each.median:.1f}"/>',
            f'<path d="M{low:.1f} {y - 4}v8m0 -4H{high:.1f}m0 -4v8" fill="none"/>',
            f'<text x="{high + 8:.1f}" y="{y + 5}">{label}</text>',
        ]
    return "\n".join([*shapes, "</svg>\n"])
