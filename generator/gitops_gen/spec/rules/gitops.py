"""Checks of the engine, and of where the engine finds the repository."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.spec.git_names import as_ssh_url, is_address
from gitops_gen.support import paths
from gitops_gen.support.urls import has_credential, is_url


def url_can_be_cloned(config: Config) -> Iterator[Problem]:
    gitops, path = config.keys["gitops"], ("gitops", "repoURL")
    url, engine = gitops["repoURL"], gitops["engine"]
    if not url:
        if engine != "none" and not config.source.text_at(*path):
            hint = "Set gitops.repoURL to the URL to which you will push this repository, then run: gitops-gen render"
            yield config.advice(path, "not set, so a placeholder is rendered and nothing can sync yet", hint)
    elif has_credential(url):
        yield config.problem(
            path,
            "a user name or token in the URL would be committed",
            "Remove the credential from the URL, and give it to the engine instead.",
        )
    elif not is_address(as_ssh_url(url)):
        yield config.problem(
            path, "the value is not the address of a git repository", "Use https://HOST/PATH or ssh://git@HOST/PATH."
        )
    elif engine == "flux" and as_ssh_url(url) != url:
        yield config.problem(path, "Flux does not accept the short form of an SSH address", f"Write: {as_ssh_url(url)}")
    elif engine == "flux" and is_url(url, "ssh") and not gitops["secretRef"]:
        hint = f"Set gitops.secretRef to a Secret in {gitops['namespace']} with the keys identity and known_hosts."
        yield config.problem(path, "Flux needs a key to clone over SSH", hint)


def revision_and_path_are_plain(config: Config) -> Iterator[Problem]:
    revision, path = config.keys["gitops"]["revision"], config.keys["gitops"]["path"]
    if re.search(r"[\0- ~^:?*\[\\\x7f]|\.\.|@\{|^[-/]|[/.]$", revision):
        yield config.problem(("gitops", "revision"), "the value is not the name of a branch, tag or commit")
    elif revision == "HEAD" and config.keys["gitops"]["engine"] == "flux":
        yield config.problem(("gitops", "revision"), "Flux cannot follow HEAD", "Name the branch instead.")
    if not paths.stays_below(path) or re.search(r"[\0-\x1f\\]", path):
        hint = "Write the path from the top of the repository, as in clusters/prod."
        yield config.problem(("gitops", "path"), "the value is not a folder inside a git repository", hint)
    elif "${{" in path and config.keys["review"]["ci"] == "github":
        message = "GitHub would evaluate the ${{ in this path as an expression, and check another folder"
        yield config.problem(("gitops", "path"), message, "Rename the folder.")


def engine_can_deliver(config: Config) -> Iterator[Problem]:
    gitops = config.keys["gitops"]
    choices: dict[tuple[str, ...], str | None] = {("gitops", "delivery"): gitops["delivery"]}
    choices |= {("addons", name, "delivery"): addon["delivery"] for name, addon in config.keys["addons"].items()}
    for path, delivery in choices.items():
        if delivery == "sync" and gitops["engine"] == "none":
            yield config.problem(
                path, "the delivery sync needs an engine, and gitops.engine is none", "Use crs or helm."
            )
    if gitops["engine"] != "flux":
        if gitops["secretRef"]:
            yield config.advice(("gitops", "secretRef"), "only Flux uses this, so it has no effect", "Remove the key.")
        if not gitops["crossNamespaceRefs"]:
            yield config.advice(
                ("gitops", "crossNamespaceRefs"), "only Flux uses this, so it has no effect", "Remove the key."
            )
        if config.keys["secrets"]["sops"]:
            yield config.problem(
                ("secrets", "sops"), "only Flux can decrypt SOPS files", "Remove the key, or set gitops.engine: flux"
            )


def sources_hold_no_credential(config: Config) -> Iterator[Problem]:
    source = config.keys["review"]["toolSource"]
    if source and has_credential(source):
        yield config.problem(
            ("review", "toolSource"),
            "a user name or token in the URL would be committed",
            "Remove the credential from the URL.",
        )
    elif source and not _can_be_installed(source):
        hint = (
            "Give a git URL, the URL of a wheel, or a path. With a bare name, pip would install a stranger's package."
        )
        yield config.problem(("review", "toolSource"), "CI cannot install gitops-gen from this source", hint)
    for name, addon in config.keys["addons"].items():
        for key in ("repo", "chart"):
            if has_credential(addon[key] or ""):
                message = "a user name or token in the URL would be committed"
                yield config.problem(
                    ("addons", name, key), message, "Remove the credential, log Helm in, then run: gitops-gen vendor"
                )


def _can_be_installed(source: str) -> bool:
    is_remote = is_url(source, "https", "http", "ssh", "git+https", "git+http", "git+ssh")
    return (is_remote or source.startswith(("./", "/"))) and re.fullmatch("[!-~]+", source) is not None


RULES = (url_can_be_cloned, revision_and_path_are_plain, engine_can_deliver, sources_hold_no_credential)
