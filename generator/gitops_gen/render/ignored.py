"""Files that git would leave out of the next commit, although the cluster needs them."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from gitops_gen.errors import Advice, Location, Problem
from gitops_gen.model.generated import Generated
from gitops_gen.render import inputs
from gitops_gen.support.programs import git
from gitops_gen.support.words import counted

# Only these count as inputs: a chart's or a blueprint's folder also holds editors' files, which git should ignore.
_SOURCES = (".yaml", ".yml", ".json", ".tpl", ".j2", ".tgz", ".sh", ".env", ".conf", ".properties", ".toml", ".txt")


def ignored_files(root: Path, generated: Generated) -> list[Problem]:
    """Return a warning for each ignore rule that matches a file that the cluster needs.

    Return none if the whole folder is ignored, because the folder is then not meant for this git repository.
    """
    root = root.resolve()
    if not (start := next((above for above in (root, *root.parents) if (above / ".git").exists()), None)):
        return []
    below = root.relative_to(start)
    read = [name for name in inputs.files_read(generated.build) if name.endswith(_SOURCES)]
    by_rule = defaultdict(list)
    for name, rule in git.ignore_rules(
        start, [str(below / name) for name in sorted({*generated.files, *read})]
    ).items():
        by_rule[rule].append(Path(name).relative_to(below).as_posix())
    if not by_rule or not git.tracking_tree(root):
        return []
    warnings: list[Problem] = []
    for rule, (first, *others) in by_rule.items():
        listed = f" and {counted(len(others), 'other')}" if others else ""
        message = f"git ignores this file{listed}, so a commit would lack what the cluster is rendered or synced from"
        hint = [f"The ignore rule is {rule}. Change the rule, or add each file with: git add --force FILE"]
        hint += [f"The rule also matches {name}." for name in others[:10]]
        warnings.append(Advice(message, Location(first), hint="\n".join(hint)))
    return warnings
