"""The child's side of `subprocesses.run_limited`. It imports little, so that it starts quickly."""

import os
import pickle
import sys
from contextlib import suppress

MAX_MEMORY_BYTES = 512 * 2**20
MAX_CPU_SECONDS = 10


def limit_this_process() -> None:
    """Windows has no such limits, and macOS refuses the one on memory."""
    if sys.platform != "win32":
        import resource

        os.nice(5)
        for limit, value in (
            (resource.RLIMIT_AS, MAX_MEMORY_BYTES),
            (resource.RLIMIT_CPU, MAX_CPU_SECONDS),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError):
                resource.setrlimit(limit, (value, value))


def main() -> None:
    limit_this_process()
    # Libraries print warnings, which must not get into the result.
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    function, args = pickle.load(sys.stdin.buffer)
    outcome: tuple[object, Exception | None]
    try:
        outcome = (function(*args), None)
    except MemoryError:
        raise
    except Exception as error:
        outcome = (None, error)
    pickle.dump(outcome, output)
    output.flush()


if __name__ == "__main__":
    main()
