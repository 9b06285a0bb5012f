"""A server whose data folder is a small disk that only it has mounted."""

import errno
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.site import Site
from tests.support.waiting import missing, program

MOUNT = 'mount -t tmpfs -o size=8m tmpfs "$GAMESITE_DATA" && cp -r "$0"/* "$GAMESITE_DATA"'


def unshare(*options):
    """The start of a command that runs in a user namespace of its own."""
    command = [program("unshare"), "--user", *options]
    if subprocess.run([*command, "true"], capture_output=True).returncode:
        missing("Support for user namespaces")
    return command


class SiteOnSmallDisk(Site):
    def __init__(self, folder, template):
        super().__init__(folder)
        self.template = template

    def command(self):
        private = unshare("--map-root-user", "--mount")
        return [*private, "sh", "-c", f'{MOUNT} && exec "$@"', self.template, *super().command()]

    @property
    def filler(self):
        return Path(f"/proc/{self.process.pid}/root{self.data}/filler")

    def fill_disk(self):
        assert shutil.disk_usage(self.filler.parent).total == 8 * 2**20
        with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):
            self.filler.write_bytes(bytes(8 * 2**20))

    def free_disk(self):
        self.filler.unlink()
