"""Files under rendered/, as folders of objects."""

from __future__ import annotations

import functools
import posixpath
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.model.build import Folder, Manifest
from gitops_gen.model.layout import BOOTSTRAP, GITOPS, MANAGEMENT, RENDERED, WORKLOAD
from gitops_gen.state.subject import Subject
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.objects import dig, is_encrypted, malformed

KUSTOMIZATION = "kustomization.yaml"
_SYNCED = tuple(f"{top}/" for top in (BOOTSTRAP, GITOPS, MANAGEMENT, WORKLOAD))


@dataclass
class Snapshot:
    """The output as an engine would apply it. Each folder holds what its kustomization lists, in that order."""

    files: dict[str, bytes]
    folders: list[Folder] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @classmethod
    def of(cls, files: dict[str, bytes]) -> Snapshot:
        snapshot = cls(files)
        for name in sorted(files):
            if name.startswith(_SYNCED) and name.endswith(f"/{KUSTOMIZATION}"):
                snapshot.folders.append(snapshot._folder(name))
        return snapshot

    @classmethod
    def on_disk(cls, root: Path) -> Snapshot:
        return cls.of({name: (root / name).read_bytes() for name in paths.files_under(root, RENDERED)})

    @functools.cached_property
    def subject(self) -> Subject:
        return Subject.of(self.folders)

    def folder(self, path: str) -> Folder | None:
        return next((folder for folder in self.folders if folder.path == path), None)

    def _folder(self, name: str) -> Folder:
        folder, bases = posixpath.dirname(name), []
        manifests: list[Manifest] = []
        listed = dig(next(iter(self._documents(name)), None), "resources")
        for entry in listed if isinstance(listed, list) else []:
            path = posixpath.normpath(f"{folder}/{entry}")
            if f"{path}/{KUSTOMIZATION}" in self.files:
                bases.append(path)
            elif path not in self.files:
                self.problems.append(Problem(f"this file lists {entry}, which does not exist", Location(name)))
            else:
                manifests += filter(None, (self._manifest(path, body) for body in self._documents(path)))
        return Folder(folder, manifests, tuple(bases))

    def _manifest(self, path: str, body: Any) -> Manifest | None:
        if reason := malformed(body):
            message = f"a document in this file is not a Kubernetes object: {reason}"
            self.problems.append(Problem(message, Location(path)))
            return None
        return Manifest(body, Location(path), verbatim=self.files[path] if is_encrypted(body) else None)

    def _documents(self, name: str) -> list[Any]:
        try:
            return _load(self.files[name])
        except InputError as error:
            problem = error.problems[0]
            self.problems.append(Problem(problem.message, Location(name, problem.at.line if problem.at else 0)))
            return []


@functools.lru_cache(maxsize=1024)  # a plan reads most files twice, and a fleet many times
def _load(content: bytes) -> list[Any]:
    return yamlio.load_all(content)
