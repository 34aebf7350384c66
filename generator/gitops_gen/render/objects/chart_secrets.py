"""The Secrets that go with a remote chart, `valuesFrom` and `secretRef`, and the deliveries that cannot read them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gitops_gen.errors import Problem
from gitops_gen.model.build import Deliverable, SecretKey
from gitops_gen.spec import Config
from gitops_gen.spec.addons import Addon
from gitops_gen.spec.remote_charts import is_remote

_BY_THE_CHART = (
    "Put the Secret on the workload cluster, and set the chart's own value for a Secret's name, "
    "which is often called existingSecret."
)


def secret_values(config: Config, addon: str) -> tuple[SecretKey, ...]:
    written = config.keys["addons"].get(addon)
    return tuple(SecretKey(**entry["secret"]) for entry in written["valuesFrom"]) if written else ()


def login_of(config: Config, addon: str) -> str:
    """Return the name of the Secret with which the engine signs in to the add-on's chart repository, or ""."""
    written = config.keys["addons"].get(addon)
    return (written["secretRef"] if written else None) or config.keys["charts"]["secretRef"] or ""


def problems(config: Config, addon: Addon) -> Iterator[Problem]:
    path, engine = ("addons", addon.name), config.keys["gitops"]["engine"]
    if secret_values(config, addon.name):
        if not is_remote(addon):
            message = "gitops-gen renders this add-on into git, which must not hold a Secret's values"
        elif engine == "argocd" and addon.delivery == "sync":
            message = "Argo CD cannot read a chart's values from a Secret"
        elif (engine, addon.delivery) != ("flux", "sync"):
            message = "only Flux, with the delivery sync, reads a chart's values from a Secret"
        else:
            message = ""
        if message:
            yield config.problem((*path, "valuesFrom"), message, _BY_THE_CHART)
    written = config.keys["addons"].get(addon.name)
    if written and written["secretRef"] and not is_remote(addon):
        message = "this add-on has no remote chart, so there is no repository to sign in to"
        yield config.problem((*path, "secretRef"), message, "Remove this key.")


def shared_logins(config: Config, deliverables: Iterable[Deliverable]) -> Iterator[Problem]:
    """Yield a problem for each Secret that serves two repositories. Argo CD finds a login by the URL in its Secret."""
    repos: dict[str, str] = {}
    for one in deliverables if config.keys["gitops"]["engine"] == "argocd" else ():
        if one.login and one.chart and (repo := repos.setdefault(one.login, one.chart.repo)) != one.chart.repo:
            message = f"this Secret is also used for {repo}, but Argo CD needs one Secret for each repository"
            yield config.problem(("addons", one.name, "secretRef"), message, "Name a different Secret for this add-on.")
