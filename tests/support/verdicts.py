"""What real webhooks and the topology controller did when one field of a provider's template changed.

tests/controllers/test_providers.py writes the files, with one field on each line.
"""

import copy
import json
from typing import NamedTuple

from support.repo import PROJECT

FOLDER = PROJECT / "tests/providers/verdicts"
PROVIDERS = ("aws", "azure", "docker", "gcp", "metal3", "openstack", "vsphere")
SAME = "same"  # admitted, and no live object changed
UPDATES = "updates"  # the provider's cluster object changed in place
ROLLS = "rolls"  # the machines got a new template
STALLS = "stalls"  # the Cluster stayed at TopologyReconciled=False
REFUSED = "refused"  # the template, or the object that is made from it, is not admitted even when it is new
UNREACHABLE = "-"  # no cluster can have the old value


class Field(NamedTuple):
    """A field of the example's `cluster` or `machine` template takes `values` in turn, while `given` is set too.

    A path is below `spec.template.spec`, or below `spec` if it starts with a slash. `[]` is a list's last item. A value
    of None leaves the field out. With no path, each value is a map like `given`. `verdicts` has one entry for each two
    values that follow each other: the verdict on the step forth, a space, and the verdict on the step back.
    """

    of: str
    path: str
    values: list
    given: dict
    verdicts: tuple = ()

    def specs(self, template):
        """The template's `spec` for each value."""
        changes = ({self.path: value} if self.path else value or {} for value in self.values)
        return [changed(changed(template["spec"], self.given), change) for change in changes]

    def steps(self):
        """The index of the old value, that of the new one, and the verdict."""
        for index, pair in enumerate(self.verdicts):
            forth, back = pair.split()
            yield from ((index, index + 1, forth), (index + 1, index, back))

    def line(self):
        return json.dumps({key: value for key, value in self._asdict().items() if value}, separators=(",", ":"))


def templates_in(repo):
    """The files' own templates, before the class patches them."""
    spec = repo.one("ClusterClass")["spec"]
    holders = {"cluster": spec["infrastructure"], "machine": spec["controlPlane"]["machineInfrastructure"]}
    return {of: repo.one(one["templateRef"]["kind"], one["templateRef"]["name"]) for of, one in holders.items()}


def steps_of(path):
    whole = path[1:] if path.startswith("/") else f"template.spec.{path}"
    return [-1 if step == "[]" else step for step in whole.replace("[]", ".[]").split(".")]


def value_at(spec, path):
    for step in steps_of(path):
        spec = (spec[-1] if step == -1 else spec.get(step)) if spec else None
    return spec


def changed(spec, values):
    spec = copy.deepcopy(spec)
    for path, value in values.items():
        if value is not None or value_at(spec, path) is not None:
            spec = _put(spec, steps_of(path), copy.deepcopy(value))
    return spec or {"template": {"spec": {}}}


def _put(holder, steps, value):
    """A map or a list goes with its last entry."""
    if not steps:
        return value
    step, *rest = steps
    if step == -1:
        *others, last = holder or [None]
        return [*others, *(one for one in [_put(last, rest, value)] if one is not None)] or None
    entries = (holder or {}) | {step: _put((holder or {}).get(step), rest, value)}
    return {key: one for key, one in entries.items() if one is not None} or None


def recorded(provider):
    lines = (FOLDER / f"{provider}.jsonl").read_text().splitlines()
    return [Field(**{"path": "", "given": {}} | json.loads(line)) for line in lines]


def record(provider, fields):
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{provider}.jsonl").write_text("".join(f"{field.line()}\n" for field in fields))
