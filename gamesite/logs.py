import logging
import re

from django.core.exceptions import RequestAborted

# A relay room's uid and a quiz's keys are UUIDs, and a failed request's path can hold one.
UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s [%(process)d] %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return UUID.sub("<uuid>", super().format(record))


def is_not_aborted_request(record: logging.LogRecord) -> bool:
    """Django leaves this error in a task of its own when a stop cancels an abandoned request."""
    return not (record.exc_info and record.exc_info[0] is RequestAborted)
