"""The check that no credential reaches git through the settings, an object or a file that a render reads."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from gitops_gen.errors import Advice, Location, Problem
from gitops_gen.model.build import Build, Manifest
from gitops_gen.spec import Config
from gitops_gen.support import credentials
from gitops_gen.support.credentials import Found, Strength
from gitops_gen.support.encodings import from_base64
from gitops_gen.support.kube.objects import map_at, strings
from gitops_gen.support.kube.private_keys import ALTERNATIVES

Sighting = tuple[Found, Problem]  # the problem has its place and hint, and no message yet

_FOR_A_FILE = "Put the file in a Secret in the cluster's namespace, and write secret: {name, key} in place of content."
_FOR_A_COMMAND = (
    "Have the command read the credential from a file, and give that file secret: {name, key} in place of content."
)
_COMMENT = re.compile(rb"^[ \t]*#.*", re.MULTILINE)
_in_file = functools.lru_cache(maxsize=256)(credentials.in_text)


def findings(build: Build, contents: dict[str, bytes], in_charts: Collection[str]) -> list[Problem]:
    """Return a problem or a warning for each credential.

    `contents` are the repository's inputs, and `in_charts` names the inputs that belong to its own charts.
    """
    in_charts = set(in_charts)
    sightings = [*_in_settings(build.config), *_in_objects(build, contents), *_in_files(contents, in_charts)]
    problems: dict[str, Problem] = {}
    allowed = build.config.keys["secrets"]["allow"]
    harmless = _texts_of(manifest for manifest in build.manifests() if _name(manifest) in allowed) if sightings else ""
    # A value is reported once, where it is first seen: the same text turns up in a file and in its objects.
    for found, place in sorted(sightings, key=lambda sighting: sighting[0].strength == Strength.GUESS):
        if found.strength == Strength.KEY or not (found.secret in allowed or found.value in harmless):
            problems.setdefault(found.value, _worded(found, place))
    errors = {(problem.at, problem.key): problem for problem in problems.values() if not isinstance(problem, Advice)}
    return list(errors.values() or problems.values())


def _worded(found: Found, place: Problem) -> Problem:
    if found.strength == Strength.GUESS:
        return Advice(f"this looks like {found.what}, and git would keep it", place.at, place.key, place.hint)
    return replace(place, message=f"this value would put {found.what} in git")


def _in_settings(config: Config) -> Iterator[Sighting]:
    for path, found in credentials.in_data(config.source.plain(str)):
        is_node = path[0] in ("nodes", "nodeDefaults")
        hint = _FOR_A_FILE if is_node and "files" in path else ALTERNATIVES
        place = config.problem(path, "", _FOR_A_COMMAND if is_node and "Commands" in str(path[-2:]) else hint)
        yield found, replace(place, at=_in_written_file(config.root, place.at, found))
    tokens = config.flags_of("apiServer").get("token-auth-file")
    for index, entry in enumerate(config.keys["nodes"]):
        for number, file in enumerate(entry["files"]):
            if file["path"] == tokens and (token := (file["content"] or "").strip().partition(",")[0]):
                place = config.problem(("nodes", index, "files", number, "content"), "", _FOR_A_FILE)
                yield Found("a token", Strength.FORM, token, token), place


def _in_written_file(root: Path, at: Location | None, found: Found) -> Location | None:
    """Return the credential's own line within a multi-line text, or else `at`.

    The file of new-cluster's --config is not in the repository, so the working directory is searched too.
    """
    for folder in (root, Path()) if at and at.line else ():
        assert at is not None
        with contextlib.suppress(OSError):
            if (folder / at.file).is_file() and (place := _line_of(found, at, (folder / at.file).read_bytes())):
                return place
    return at


def _line_of(found: Found, start: Location, content: bytes) -> Location | None:
    written = found.written.partition("\n")[0].encode()
    for number, line in enumerate(content.split(b"\n"), 1):
        if number >= start.line and written in line:
            return start if number == start.line else Location(start.file, number, line.index(written) + 1)
    return None


def _in_objects(build: Build, contents: dict[str, bytes]) -> Iterator[Sighting]:
    """Yield the credentials in the rendered objects.

    Bundled templates and charts are skipped, because their values come from the settings. CRDs are skipped, because
    their descriptions are full of examples.
    """
    for deliverable in build.deliverables:
        for manifest in deliverable.manifests:
            is_bundled = manifest.from_chart and deliverable.chart is not None and deliverable.chart.bundled
            is_built_in = (is_bundled or manifest.origin.file.startswith("<")) and not _is_patched_by_user(manifest)
            if is_built_in or manifest.body["kind"] == "CustomResourceDefinition":
                continue
            is_upstream = manifest.from_chart and manifest.origin.file not in contents and not manifest.patched_by
            for _, found in credentials.in_data(manifest.body):
                if not (is_upstream and found.strength == Strength.GUESS):
                    yield found, _place_in(manifest, found, contents)


def _is_patched_by_user(manifest: Manifest) -> bool:
    return manifest.patched_by is not None and not manifest.patched_by.file.startswith("<")


def _place_in(manifest: Manifest, found: Found, contents: dict[str, bytes]) -> Problem:
    hint = ALTERNATIVES
    if found.strength < Strength.KEY and (found.secret or manifest.identity.namespace):
        hint += f"\nIf the value is not secret, add {found.secret or _name(manifest)} to secrets.allow."
    place = manifest.problem("", hint)
    starts = (at for at in (manifest.patched_by, manifest.origin) if at and at.file in contents)
    return replace(place, at=next(filter(None, (_line_of(found, at, contents[at.file]) for at in starts)), place.at))


def _in_files(contents: dict[str, bytes], in_charts: Collection[str]) -> Iterator[Sighting]:
    """Yield the credentials that no object shows: those in comments, and in values that are overridden.

    A chart's comments and Markdown files are skipped, because charts document themselves with examples.
    """
    for name, content in contents.items():
        is_chart = name in in_charts
        if is_chart and name.lower().endswith((".md", ".tgz")):
            continue
        for found in _in_file(_COMMENT.sub(b"", content) if is_chart else _as_utf8(content)):
            is_sure = found.strength >= (Strength.CONTEXT if _is_kubeconfig(content) else Strength.FORM)
            # Whether a Secret is allowed depends on the namespace that its object is given.
            if is_sure or (found.strength == Strength.CONTEXT and not is_chart and not found.secret):
                at = _line_of(found, Location(name), content) or Location(name)
                place = Problem("", at, hint=f"Remove the credential from the file. {ALTERNATIVES}")
                yield found if is_sure else found._replace(strength=Strength.GUESS), place


def _as_utf8(content: bytes) -> bytes:
    return content.decode("utf-16", errors="replace").encode() if content[:2] in (b"\xff\xfe", b"\xfe\xff") else content


def _is_kubeconfig(content: bytes) -> bool:
    return b"\nusers:" in content and b"\nclusters:" in b"\n" + content


def _name(manifest: Manifest) -> str:
    return f"{manifest.identity.namespace}/{manifest.stable_name or manifest.identity.name}"


def _texts_of(manifests: Iterable[Manifest]) -> str:
    texts: list[str] = []
    for manifest in manifests:
        texts += strings(manifest.body)
        for value in strings(map_at(manifest.body, "data")) if manifest.body["kind"] == "Secret" else ():
            with contextlib.suppress(ValueError):
                texts.append(from_base64(value.encode()).decode(errors="replace"))
    return "\n".join(texts)
