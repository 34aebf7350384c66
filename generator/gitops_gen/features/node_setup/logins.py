"""`users` and `ntp`. Cluster API writes both into cloud-init's YAML without quotes."""

from __future__ import annotations

import base64
import binascii
import re
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.machine_text import is_host
from gitops_gen.spec.pools import entries
from gitops_gen.support.yamlio.scalars import resolve

_KEY = re.compile(r"([-a-z0-9@.]+) +([A-Za-z0-9+/]+=*)( .*)?")
_COMMENT = re.compile(r"[-A-Za-z0-9@._+=,()/ ]*")


def users_can_log_in(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        seen = set()
        for index, user in enumerate(entry["users"]):
            at = (*path, "users", index)
            if user["name"] in seen:
                yield config.problem((*at, "name"), f"{user['name']} is listed twice", "Keep one of the two entries.")
            seen.add(user["name"])
            for name in filter(_is_no_text, filter(None, [user["name"], *user["groups"]])):
                yield config.problem(at, f"cloud-init would not read {name} as a name", "Choose another name.")
            for number, key in enumerate(user["sshKeys"]):
                if key and (fault := _key_fault(key.strip())):
                    yield config.problem((*at, "sshKeys", number), *fault)


def _is_no_text(word: str) -> bool:
    """Return whether YAML reads the unquoted word as something other than text, as it does `no` or `null`."""
    return not isinstance(resolve(word), str)


def _key_fault(key: str) -> tuple[str, str] | None:
    match = _KEY.fullmatch(key)
    if not (match and _holds_a_whole_key(match[1], match[2])):
        return (
            "this value is not a whole public SSH key",
            "Paste the one line of the key's .pub file, with no options before it.",
        )
    if not _COMMENT.fullmatch(match[3] or ""):
        return (
            "cloud-init could misread the comment after this key",
            "Remove the comment, or use only letters and digits in it.",
        )
    return None


def _holds_a_whole_key(kind: str, encoded: str) -> bool:
    """Return whether `encoded` is a whole key: fields that each follow their length, of which the first is `kind`."""
    try:
        data = base64.b64decode(encoded)
    except binascii.Error:
        return False
    first = len(kind).to_bytes(4) + kind.encode()
    end = len(first)
    while end < len(data):
        end += 4 + int.from_bytes(data[end : end + 4])
    return data.startswith(first) and len(first) < end and (end == len(data) or "-cert-" in kind)


def time_servers_are_hosts(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        for index, server in enumerate(entry["ntp"]):
            if server and (not is_host(server.lower()) or _is_no_text(server)):
                hint = "Write a host name or an address, with no port."
                yield config.problem(
                    (*path, "ntp", index), "cloud-init would not read this value as a time server", hint
                )


def machines_run_cloud_init(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        for key in ("users", "ntp"):
            if entry.get(key) and not config.provider_facts["runsCloudInit"]:
                message = f"the machines of {config.keys['provider']['name']} run no cloud-init, and so ignore this"
                yield config.advice((*path, key), message, "Remove this key.")


RULES = (users_can_log_in, time_servers_are_hosts, machines_run_cloud_init)
