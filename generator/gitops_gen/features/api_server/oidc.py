"""`controlPlane.oidc` and `limitAnonymous`, which share the API server's AuthenticationConfiguration."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gitops_gen.errors import Problem
from gitops_gen.spec import Config
from gitops_gen.spec.keys import IssuerKeys
from gitops_gen.spec.machine_text import not_a_certificate, too_long_for_a_file
from gitops_gen.support import yamlio

FIRST_MINOR_WITH_ANONYMOUS_PATHS = 32
_OIDC, _LIMIT = ("controlPlane", "oidc"), ("controlPlane", "limitAnonymous")
_FLAGS = ("controlPlane", "apiServer", "extraArgs")
_SERVICE_ACCOUNTS = "https://kubernetes.default.svc.cluster.local"


def issuers(config: Config) -> list[tuple[tuple[str | int, ...], IssuerKeys]]:
    """Return each issuer, with the path at which it is written."""
    written = config.keys["controlPlane"]["oidc"]
    if isinstance(written, list):
        return [((*_OIDC, index), issuer) for index, issuer in enumerate(written) if issuer]
    return [(_OIDC, written)] if written else []


def template_names(config: Config) -> dict[str, Any]:
    groups: dict[str, set[str]] = {}
    for _, issuer in issuers(config):
        for role, names in [("cluster-admin", issuer["adminGroups"]), *issuer["roles"].items()]:
            groups.setdefault(role, set()).update(issuer["groupsPrefix"] + name for name in names)
    return {
        "oidc_issuers": [issuer for _, issuer in issuers(config)],
        "oidc_groups": {role: sorted(names) for role, names in sorted(groups.items()) if names},
        "limits_anonymous": _limits_anonymous(config),
    }


def _limits_anonymous(config: Config) -> bool:
    """Return whether the API server limits anonymous requests.

    If only a bundled overlay sets `limitAnonymous`, the user's authentication flags turn it off. The overlay's setting
    also waits for one more minor version, because a class syncs before its Cluster: during an upgrade, machines of the
    older version can get the newer configuration.
    """
    if not config.keys["controlPlane"]["limitAnonymous"]:
        return False
    is_possible = config.version.minor > FIRST_MINOR_WITH_ANONYMOUS_PATHS and not _rival_flags(config, "anonymous-auth")
    return config.is_written(*_LIMIT) or is_possible


def _rival_flags(config: Config, *more: str) -> list[str]:
    names = ("authentication-config", *more)
    return [flag for flag in config.flags_of("apiServer") if flag in names or flag.startswith("oidc-")]


def flags_leave_authentication_to_the_keys(config: Config) -> Iterator[Problem]:
    if config.keys["controlPlane"]["limitAnonymous"] and config.is_written(*_LIMIT):
        key, flags = "controlPlane.limitAnonymous", _rival_flags(config, "anonymous-auth")
        if config.version.minor < FIRST_MINOR_WITH_ANONYMOUS_PATHS:
            message = f"the API server of 1.{config.version.minor} cannot limit anonymous requests, and would not start"
            yield config.problem(_LIMIT, message, f"Upgrade to 1.{FIRST_MINOR_WITH_ANONYMOUS_PATHS} first.")
    else:
        key, flags = "controlPlane.oidc", _rival_flags(config) if issuers(config) else []
    for flag in flags:
        yield config.problem(
            (*_FLAGS, flag), f"this flag cannot be used together with {key}", "Remove either the flag or that key."
        )


def issuers_are_sound(config: Config) -> Iterator[Problem]:
    plane = config.keys["controlPlane"]
    own = plane["serviceAccountIssuer"] or config.flags_of("apiServer").get("service-account-issuer")
    seen = {own or _SERVICE_ACCOUNTS: "the issuer of ServiceAccount tokens"}
    for path, issuer in issuers(config):
        if (url := issuer["issuerURL"]) in seen:
            message = f"this URL is also {seen[url]}, so the API server would not start"
            yield config.problem(
                (*path, "issuerURL"), message, "To accept several audiences of one issuer, list them in clientID."
            )
        elif url and "/.well-known/" in url:
            message = "this URL is the address of the discovery document, which no token names as its issuer"
            yield config.problem(
                (*path, "issuerURL"), message, f"Write the issuer's own URL: {url.partition('/.well-known/')[0]}"
            )
        seen |= {url: "the URL of an earlier issuer"} if url else {}
        yield from not_a_certificate(config, (*path, "certificateAuthority"), issuer["certificateAuthority"])
        if "" in issuer["requiredClaims"]:
            yield config.problem(
                (*path, "requiredClaims"), "a claim has no name", "Remove the entry with the empty name."
            )


def names_stay_apart(config: Config) -> Iterator[Problem]:
    """Check the prefixes, which keep an issuer from naming the users and groups of Kubernetes or another issuer."""
    first: dict[tuple[str, str], tuple[str | int, ...]] = {}
    for path, issuer in issuers(config):
        for key, prefix in (("usernamePrefix", issuer["usernamePrefix"]), ("groupsPrefix", issuer["groupsPrefix"])):
            other = first.setdefault((key, prefix), path)
            if prefix.startswith("system:"):
                yield config.problem(
                    (*path, key),
                    "names that start with system: are Kubernetes' own",
                    'Use another prefix, such as "oidc:".',
                )
            elif other != path and not (config.is_written(*path, key) and config.is_written(*other, key)):
                message = f"two issuers would have the prefix {prefix}, so either could act as the other's users"
                yield config.problem(
                    (*path, key), message, f"Give each issuer its own {key}. To share one on purpose, write it in both."
                )
        for number, group in enumerate(issuer["adminGroups"]):
            if issuer["groupsPrefix"] and group.startswith(issuer["groupsPrefix"]):
                message = f"the prefix is added for you, so this binds the group {issuer['groupsPrefix']}{group}"
                yield config.advice(
                    (*path, "adminGroups", number),
                    message,
                    "Write the group's name as the token has it, without the prefix.",
                )


def issuers_fit_in_a_file(config: Config) -> Iterator[Problem]:
    if config.is_complete and issuers(config):
        context = config.template_context | template_names(config)
        text = yamlio.dump(config.blueprint.map("features/authentication/_config.yaml.j2", context))
        yield from too_long_for_a_file(
            config, _OIDC, text, "Move the issuers' CAs to trustedCAs, or list fewer issuers."
        )


RULES = (flags_leave_authentication_to_the_keys, issuers_are_sound, names_stay_apart, issuers_fit_in_a_file)
