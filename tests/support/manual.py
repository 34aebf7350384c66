"""Scripts from the manual, for tests that run them against a server or a machine."""

import re
import textwrap

from support.repo import PROJECT


def script_in(page, heading):
    """The first `sh` block below that heading."""
    section = re.split(rf"(?m)^#+ {re.escape(heading)}\n", (PROJECT / "docs" / page).read_text())[1]
    return textwrap.dedent(re.search(r"```sh\n(.*?\n) *```", section, re.DOTALL)[1])
