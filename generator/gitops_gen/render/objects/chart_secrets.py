"""The Secrets that go with a remote chart, `valuesFrom` and `secretRef`, and the deliveries that cannot read them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gitops_gen.errors import Problem
from gitops_gen.model.build import Deliverable, SecretKey
from gitops_gen.spec import Config
from gitops_gen.spec.addons import Addon
from gitops_gen.spec.remote_charts import is_remote

_BY_THE_CHART = (
    "put the Secret on the workload cluster, and give its name to the chart's own value for that, "
    "which is often called existingSecret"
)


def secret_values(config: Config, addon: str) -> tuple[SecretKey, ...]:
    written = config.keys["addons"].get(addon)
    return tuple(SecretKey(**entry["secret"]) for entry in written["valuesFrom"]) if written else ()


def login_of(config: Config, addon: str) -> str:
    """The Secret with which the engine signs in to the repository from which it fetches the add-on's chart."""
    written = config.keys["addons"].get(addon)
    return (written["secretRef"] if written else None) or config.keys["charts"]["secretRef"] or ""


def problems(config: Config, addon: Addon) -> Iterator[Problem]:
    path, engine = ("addons", addon.name), config.keys["gitops"]["engine"]
    if secret_values(config, addon.name):
        if not is_remote(addon):
            message = "gitops-gen renders this add-on into git, where no Secret's values may go"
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
        yield config.problem((*path, "secretRef"), message, "remove the key")


def shared_logins(config: Config, deliverables: Iterable[Deliverable]) -> Iterator[Problem]:
    """Argo CD finds a login by the address in it."""
    repos: dict[str, str] = {}
    for one in deliverables if config.keys["gitops"]["engine"] == "argocd" else ():
        if one.login and one.chart and (repo := repos.setdefault(one.login, one.chart.repo)) != one.chart.repo:
            message = f"this Secret is for {repo} too, and Argo CD needs one Secret for each repository"
            yield config.problem(("addons", one.name, "secretRef"), message, "choose another name")
