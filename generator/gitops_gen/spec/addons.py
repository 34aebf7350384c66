"""Which add-ons are on, and what each one is: its `addon.yaml.j2`, with the user's settings on top."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.spec import formats
from gitops_gen.spec.config import Config
from gitops_gen.support.kube.merge import merge_values

DECLARATION, VALUES = "addon.yaml.j2", "values.yaml.j2"
CATALOGUE = "catalogue"
_DEFAULTS: dict[str, Any] = {
    "enabled": True,
    "side": "workload",
    "critical": False,
    "podSecurity": "",
    "dependsOn": [],
    "chart": None,
    "repo": None,
    "version": None,
}


@dataclass(frozen=True)
class Addon:
    name: str
    side: Literal["management", "workload"]
    namespace: str
    delivery: str
    depends_on: tuple[str, ...]  # these may be off
    is_critical: bool  # nodes do not become ready without it
    is_cni: bool
    pod_security: str  # the level for its namespace, or nothing if its pods decide
    chart: str  # a name, a path or an OCI address; nothing if it has only objects
    repo: str
    version: str
    is_bundled: bool
    is_from_catalogue: bool
    values: dict[str, Any]  # the user's
    fields: dict[str, Any]  # all of this as templates see it, with any other key that the declaration has


def _shelves(config: Config, shelf: str) -> list[str]:
    """A later folder wins."""
    return [shelf, *(f"{folder}/{shelf}" for folder in (*_roles(config), config.provider_folder))]


def _roles(config: Config) -> list[str]:
    """The folders of the blueprint that count only for some clusters."""
    is_management = bool(config.keys["management"]["providers"])
    applies = {"made-elsewhere": config.origin != "generated", "management-cluster": is_management}
    return [folder for folder, does_apply in applies.items() if does_apply]


def _implied(config: Config) -> set[str]:
    """The entries of the catalogue that such a folder may turn on, although the settings do not name them."""
    return {name for folder in _roles(config) for name in config.blueprint.subfolders(f"{folder}/{CATALOGUE}")}


def in_blueprint(config: Config) -> set[str]:
    """The add-ons that every cluster considers, whether or not its settings name them."""
    return {name for folder in _shelves(config, "addons") for name in config.blueprint.subfolders(folder)}


def in_catalogue(config: Config) -> list[str]:
    return [name for name in config.blueprint.subfolders(CATALOGUE) if means_catalogue(config, name)]


def means_catalogue(config: Config, name: str) -> bool:
    """The catalogue captures no add-on of the user's: neither one with a `chart`, nor a folder of an own blueprint."""
    written = config.keys["addons"].get(name)
    is_offered = config.blueprint.has(f"{CATALOGUE}/{name}/{DECLARATION}")
    return is_offered and not (written and written["chart"]) and name not in in_blueprint(config)


def about(config: Config, name: str, key: Literal["description", "whenRemoved"]) -> str:
    """A sentence about an add-on of the catalogue."""
    return config.blueprint.mapping(f"{CATALOGUE}/{name}/about.yaml").text_at(key)


def folders_of(config: Config, addon: str) -> list[str]:
    """Where the add-on's templates are in the blueprint."""
    shelf = CATALOGUE if means_catalogue(config, addon) else "addons"
    return [f"{folder}/{addon}" for folder in _shelves(config, shelf)]


def merged_template(config: Config, addon: str, template: str, context: dict[str, Any]) -> dict[str, Any]:
    """What an add-on's template gives, with the provider's of the same name on top."""
    merged: dict[str, Any] = {}
    for folder in folders_of(config, addon):
        if config.blueprint.has(path := f"{folder}/{template}"):
            given = config.blueprint.map(path, context)
            if template == DECLARATION:
                formats.check(config.blueprint, path, "addon", given)
            merged = merge_values(merged, given)
    return merged


def declare(
    config: Config, context: dict[str, Any], needs: Mapping[str, str]
) -> tuple[dict[str, Addon], dict[str, Any]]:
    """The add-ons that are on, and the context with them. Each name in `needs` is empty while its add-on is off."""
    declarations = _Declarations(config, context)
    declarations.context |= {name: {} for name, addon in needs.items() if not declarations.is_on(addon)}
    addons = {
        name: _addon(config, name, declarations.of(name)) for name in declarations.names if declarations.is_on(name)
    }
    return addons, declarations.context | {"addons": {name: addon.fields for name, addon in addons.items()}}


def turned_off(config: Config, context: dict[str, Any]) -> list[Addon]:
    """Each add-on that is off, as it would be. `context` is the one that `declare` gave."""
    declarations = _Declarations(config, context)
    names = sorted({*declarations.names, *in_catalogue(config)})
    return [_addon(config, name, declarations.of(name)) for name in names if not declarations.is_on(name)]


def declared_version(config: Config, context: dict[str, Any], name: str) -> str:
    """The version that the add-on would have if the user had chosen none. It is empty for the user's own chart."""
    written = config.keys["addons"].get(name)
    if written and written["chart"]:
        return ""
    return str(merged_template(config, name, DECLARATION, context | {"written": written or {}}).get("version") or "")


class _Declarations:
    """Each is read once, when it is first asked for, because one may ask whether another add-on is on."""

    def __init__(self, config: Config, context: dict[str, Any]) -> None:
        self.config, self.context = config, context | {"is_on": self.is_on, "from_catalogue": self.from_catalogue}
        self._known = in_blueprint(config)
        self.names = sorted(self._known | _implied(config) | config.keys["addons"].keys())
        self._read: dict[str, dict[str, Any]] = {}
        self._asking: list[str] = []

    def is_on(self, name: str) -> bool:
        return name in self.names and bool(self.of(name)["enabled"])

    def from_catalogue(self, name: str) -> bool:
        return name in self.names and means_catalogue(self.config, name) and self.is_on(name)

    def of(self, name: str) -> dict[str, Any]:
        if name in self._asking:
            cycle = " -> ".join([*self._asking[self._asking.index(name) :], name])
            templates = (f"{folder}/{DECLARATION}" for folder in folders_of(self.config, name))
            at = Location(self.config.blueprint.label(next(filter(self.config.blueprint.has, templates))))
            raise InputError(
                Problem(f"these add-ons ask whether one another is on: {cycle}", at, hint="remove one is_on")
            )
        if name not in self._read:
            self._asking.append(name)
            context: dict[str, Any] = self.context | {"written": self.config.keys["addons"].get(name, {})}
            self._read[name] = self._with_settings(name, merged_template(self.config, name, DECLARATION, context))
            self._asking.pop()
        return self._read[name]

    def _with_settings(self, name: str, declared: dict[str, Any]) -> dict[str, Any]:
        is_ours = name in self._known or means_catalogue(self.config, name)
        fields: dict[str, Any] = _DEFAULTS | {"namespace": name, "system": is_ours} | declared
        written: Mapping[str, Any] = self.config.keys["addons"].get(name, {})
        settings: dict[str, Any] = {key: value for key, value in written.items() if value not in (None, [])}
        if "chart" in settings:  # The user's chart keeps nothing of where the bundled one came from.
            fields |= {"repo": None, "version": None, "bundled": False}
        return fields | settings | {"dependsOn": [*fields["dependsOn"], *settings.get("dependsOn", [])]}


def _addon(config: Config, name: str, fields: dict[str, Any]) -> Addon:
    side, delivery, pod_security = ((fields.get(key) or "").lower() for key in ("side", "delivery", "podSecurity"))
    is_management = side == "management"
    return Addon(
        name=name,
        side="management" if is_management else "workload",
        namespace=str(fields["namespace"]),
        delivery="sync" if is_management else delivery or config.keys["gitops"]["delivery"],
        depends_on=tuple(map(str, fields["dependsOn"])),
        is_critical=bool(fields["critical"]),
        is_cni=bool(fields.get("cni")),
        pod_security=pod_security,
        chart=str(fields["chart"] or ""),
        repo=str(fields["repo"] or ""),
        version=str(fields["version"] or ""),
        is_bundled=bool(fields.get("bundled")),
        is_from_catalogue=means_catalogue(config, name),
        values=fields.get("values") or {},
        fields=fields,
    )
