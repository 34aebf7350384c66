"""Parts of the manual that tests use: scripts to run against a server or a machine, and derived text."""

import re
import textwrap

from support.repo import PROJECT


def script_in(page, heading):
    """The first `sh` block below that heading."""
    section = re.split(rf"(?m)^#+ {re.escape(heading)}\n", (PROJECT / "docs" / page).read_text())[1]
    return textwrap.dedent(re.search(r"```sh\n(.*?\n) *```", section, re.DOTALL)[1])


def check_derived(request, page, marker, text):
    """Assert that `text` is what follows `marker` on the page. `--update-golden` writes it there."""
    introduction, _, derived = page.read_text().partition(marker)
    if request.config.getoption("--update-golden"):
        page.write_text(introduction + marker + text)
    else:
        assert derived == text
