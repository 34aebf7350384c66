"""A test whose program cannot be installed on this platform is skipped, with the reason."""

import pytest

from gitops_gen.support.programs import finder, installer
from gitops_gen.support.programs.pins import PINS

REASON = "not on this platform"


def _reason(pin):
    lack = installer.lack_of_build(pin)
    return lack and f"{REASON}: {lack.message}. {lack.hint}"


def install_or_skip(pin, runs):
    if reason := _reason(pin):
        pytest.skip(reason)
    return installer.install(pin, runs)


def skip_what_cannot_be_installed():
    finder.install = install_or_skip


def skip_unless_verify_runs(item):
    for pin in PINS.values():
        if (reason := _reason(pin)) and not finder.look_for(pin):
            item.add_marker(pytest.mark.skip(reason=reason))
            return
