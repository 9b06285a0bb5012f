"""Time from a quiz's QR link to a seat, in Chromium on a slow network with an empty cache."""

import sys
from argparse import ArgumentParser, Namespace
from statistics import median

from bench.harness.phone import Phone, phone
from bench.harness.servers import RunningServer, gamesite
from bench.harness.stats import Stats
from bench.loads.buzzar import QuizPage, create_quiz


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--delay", type=float, default=300, help="ms added to each request")
    parser.add_argument("--kbits", type=float, default=400, help="a second, each way")
    parser.add_argument("--language", default="en")
    parser.add_argument("--repeats", type=int, default=3, help="phones, one after another")
    parser.add_argument("--requests", action="store_true", help="list them on stderr")


def invite_link(server: RunningServer, host: QuizPage) -> str:
    return f"{server.http.base_url.join('/join')}#{host.credentials['gameCode']}"


async def run(options: Namespace) -> Stats:
    async with gamesite() as server:
        host, _phones = await create_quiz(server, [])
        link, results = invite_link(server, host), []
        # The server's first answer to each page also compiles its templates.
        async with phone(options.language) as first:
            await first.join(link)
        for _ in range(options.repeats):
            async with phone(options.language, options.delay, options.kbits) as slow:
                asked, seated = await slow.join(link)
                stats = {"link to name prompt, s": asked, "link to seat, s": asked + seated}
                stats |= traffic("link to seat", slow, options.requests)
                stats["reload, s"] = await slow.reload()
                results.append(stats | traffic("reload", slow, options.requests))
        return {label: median(each[label] for each in results) for label in results[0]}


def traffic(label: str, slow: Phone, lists_requests: bool) -> Stats:
    size, requests = slow.bytes, slow.take_requests()
    for each in requests if lists_requests else []:
        seconds = each.started - requests[0].started
        print(f"{seconds:5.2f} {each.method} {each.target[:70]}", file=sys.stderr)
    return {f"{label}, requests": len(requests), f"{label}, KB": size / 1000}
