"""Checks the libraries whose internals `rooms/transport/` uses. Another version fails obscurely."""

from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from packaging.requirements import Requirement

# As in pyproject.toml, which a checkout that is run with manage.py has not installed.
REQUIREMENTS = ("autobahn>=24.4.2,<27", "daphne>=4.2.3,<4.3", "twisted>=25.5,<27")


def check_versions() -> None:
    for text in REQUIREMENTS:
        requirement = Requirement(text)
        installed = version(requirement.name)
        if not requirement.specifier.contains(installed, prereleases=True):
            raise ImproperlyConfigured(
                f"Gamesite does not work with {requirement.name} {installed}, which is installed. "
                f'Run: pip install "{text}"'
            )
