from bench.harness.services import NotInstalledError
from tests.support.waiting import missing


def installed(service_class):
    """A new service, as of bench/harness/services.py. Without its program, the test skips."""
    try:
        return service_class()
    except NotInstalledError as error:
        return missing(error)
