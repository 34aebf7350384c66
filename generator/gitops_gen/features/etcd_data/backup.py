"""`controlPlane.backup`: snapshots of etcd, which a CronJob sends to S3."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from gitops_gen.errors import REQUIRED, Problem
from gitops_gen.model.layout import DeliverableKey
from gitops_gen.spec import Config
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.state.comparison import Comparison, State
from gitops_gen.state.findings import Change, Level, Note, subject_of
from gitops_gen.support.kube.cluster_api import by_name
from gitops_gen.support.kube.objects import maps_at
from gitops_gen.support.words import counted

ADDON = "gitops-gen-backup"
_KEY = ("controlPlane", "backup")
_SHORTHANDS = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}
# The syntax of a field that cronsim and a CronJob both accept, and give the same meaning.
_VALUE = "([0-9]{1,2}|[a-z]{3})"
_FIELD = re.compile(rf"((\*|{_VALUE}(-{_VALUE})?)(/[0-9]{{1,2}})?(,|$))+(?<!,)")


def template_names(config: Config) -> dict[str, Any]:
    keys = config.keys["controlPlane"]["backup"]
    return {"backup_gap_seconds": longest_gap(keys["schedule"]) if keys else None}


@functools.cache
def longest_gap(schedule: str) -> int | None:
    """Return the most seconds between two runs, or None for a schedule that a CronJob refuses or never runs."""
    from cronsim import CronSim, CronSimError

    fields = _SHORTHANDS.get(schedule, schedule).lower().split()
    if len(fields) != 5 or not all(map(_FIELD.fullmatch, fields)) or re.search("(?<![/0-9])0?7", fields[4]):
        return None
    start = datetime(2000, 1, 1, tzinfo=UTC)

    def runs(*expression: str, days: int) -> list[float]:
        moments = CronSim(" ".join(expression), start.replace(year=1999, month=12, day=31, hour=23, minute=59))
        return [one.timestamp() for one in itertools.takewhile(lambda one: (one - start).days < days, moments)]

    try:  # Days and times are taken apart, so that a run in every minute costs no more than any other.
        times, days = runs(*fields[:2], "* * *", days=1), runs("0 0", *fields[2:], days=5 * 365)
    except CronSimError:
        return None
    gaps = [later - earlier - (times[-1] - times[0]) for earlier, later in itertools.pairwise(days)]
    return int(max(*gaps, *(later - earlier for earlier, later in itertools.pairwise(times)), 0)) if gaps else None


def job_can_run(config: Config) -> Iterator[Problem]:
    if not (keys := config.keys["controlPlane"]["backup"]):
        return
    if not longest_gap(keys["schedule"]):
        hint = 'Write the minute, hour, day, month and weekday (0 to 6) in quotes, as in "0 */6 * * *".'
        yield config.problem((*_KEY, "schedule"), "a CronJob would refuse this schedule, or never run it", hint)
    if any(entry["role"] == "external-etcd" for entry in config.keys["nodes"]):
        yield config.problem(
            _KEY,
            "etcd is external, but the backup job can reach only an etcd on its own machine",
            "Remove controlPlane.backup.",
        )
    if not (s3 := keys["s3"]):
        return
    if not s3["secretRef"] and (s3["endpoint"] or config.keys["provider"]["name"] != "aws"):
        hint = "Name a Secret with the bucket's credentials. Only on AWS can the backup job use its machine's role."
        yield config.problem((*_KEY, "s3", "secretRef"), REQUIRED, hint)
    if (s3["endpoint"] or "").startswith("http:"):
        message = "a snapshot holds every Secret, and would cross the network without TLS"
        yield config.advice((*_KEY, "s3", "endpoint"), message, "Use https, and put your CA in the Secret as ca.crt.")


def job_is_on_and_watched(spec: ClusterSpec) -> Iterator[Problem]:
    config = spec.config
    if not config.keys["controlPlane"]["backup"]:
        if ADDON in spec.addons:
            yield config.problem(
                ("addons", ADDON, "enabled"),
                "this add-on has no bucket to send snapshots to",
                "Set controlPlane.backup instead.",
            )
    elif ADDON not in spec.addons:
        message = "controlPlane.backup takes no snapshot without this add-on"
        yield config.problem(
            ("addons", ADDON, "enabled"), message, "To stop the snapshots, write: controlPlane.backup: null"
        )
    elif off := [name for name in ("prometheus", "node-exporter") if name not in spec.addons]:
        hint = "Alert on kube_cronjob_status_last_successful_time in your own monitoring."
        yield config.advice(_KEY, f"without the add-on {off[0]}, no alert fires when the snapshots stop", hint)


def _settings(state: State) -> dict[str, str]:
    """Return the environment variables of the backup job's container that uploads the snapshot."""
    jobs = (body for body in state.bodies("workload") if (body["kind"], body["metadata"]["name"]) == ("CronJob", ADDON))
    containers = maps_at(next(jobs, None), "spec", "jobTemplate", "spec", "template", "spec", "containers")
    return by_name(containers[0], "env") if containers else {}


def snapshots_are_lost(comparison: Comparison) -> Iterator[Change | Note]:
    before, after = _settings(comparison.before), _settings(comparison.after)
    if before and not after:
        yield Note("No more snapshots of etcd are taken. The snapshots that are already in the bucket stay.")
    old, new = (side.get("KEEP", "") for side in (before, after))
    if not (old.isdecimal() and new.isdecimal()):
        return
    if any(before.get(name) != after.get(name) for name in ("FOLDER", "RCLONE_S3_ENDPOINT")):
        yield Note(
            f"New snapshots of etcd go to another place. The snapshots in {before.get('FOLDER')} stay until you "
            "delete them."
        )
    elif int(new) < int(old):
        effect = f"deletes up to {counted(int(old) - int(new), 'old snapshot')} of etcd from the bucket at its next run"
        subject = subject_of(DeliverableKey("workload", ADDON))
        yield Change(Level.DESTRUCTIVE, subject, effect, 0, [f"backup.keep {old} -> {new}"])


KEY_RULES = (job_can_run,)
RULES = (job_is_on_and_watched,)
PLAN_RULES = (snapshots_are_lost,)
