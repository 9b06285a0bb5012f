"""The results as Markdown and as a chart."""

import math
import re

from bench.compare.results import Results, ScenarioResult, Summary, evaluate, summarize
from bench.compare.scenarios import SCENARIOS, Target
from bench.harness.compared_servers import COMPARED_SERVERS, GAMESITE_SERVERS, SERVERS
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
LOWER_BOUND_NOTE = "†: the generator, a hypervisor or the limit on a socket's rate held a run back."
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


def format_verdict(target: Target, result: ScenarioResult) -> str:
    verdict = f"{target.description}: **{evaluate(target, result.runs)}**"
    if target.peer and not target.offset:
        ours = summarize(result.runs["gamesite"], target.metric).median
        if (theirs := summarize(result.runs[target.peer], target.metric).median) > 0 and ours > 0:
            return f"{verdict} ({format_number(ours / theirs)} times)"
    return verdict


def table(results: Results) -> str:
    servers = list(dict.fromkeys([*GAMESITE_SERVERS, *COMPARED_SERVERS]))
    lines = [["Load", "Figure", *(SERVERS[server].title for server in servers), "Target"]]
    lines.append(["---"] * len(lines[0]))
    for name, scenario in SCENARIOS.items():
        if not (result := results.scenarios.get(name)):
            lines.append([scenario.title, "not measured", *[""] * len(servers), ""])
            continue
        metrics = [*(target.metric for target in scenario.targets), *scenario.extra_metrics]
        for metric in dict.fromkeys(metrics):
            targets = [target for target in scenario.targets if target.metric == metric]
            is_compared = metric in scenario.extra_metrics or any(target.peer for target in targets)
            shown = result.runs if is_compared else ["gamesite"]
            cells = {each: format_cell(summarize(result.runs[each], metric)) for each in shown}
            verdicts = "; ".join(format_verdict(target, result) for target in targets)
            values = (cells.get(server, "") for server in servers)
            lines.append([scenario.title, metric, *values, verdicts])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown(results: Results) -> str:
    grid = table(results)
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
