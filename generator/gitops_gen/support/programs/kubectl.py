"""Reading a live cluster. Every request is a `kubectl get`, so each kind of login works and nothing is written."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gitops_gen.errors import HostError, InputError, Problem
from gitops_gen.support import urls
from gitops_gen.support.kube.objects import Obj, unlisted
from gitops_gen.support.programs.finder import provide
from gitops_gen.support.programs.pins import KUBECTL
from gitops_gen.support.programs.process import last_line, run

_SECONDS = 20  # for one request
_NO_SUCH_KIND = re.compile(r'the server doesn.t have a resource type "([^"]+)"')
_LOOK = "Check the kubeconfig, the context and the network, for example with: kubectl get namespaces"

Kind = tuple[str, str]  # an apiVersion and a kind


class NotServedError(HostError):
    """The API server answered, but does not have the resource or cannot serve it now."""


@dataclass(frozen=True)
class Kubectl:
    kubeconfig: Path | None = None
    context: str | None = None

    def objects(self, kinds: Iterable[Kind], namespace: str = "", *more: str) -> list[Obj]:
        """Return the objects of these kinds in the namespace, or in all namespaces if it is empty.

        A kind that the API server lacks has no objects. `more` is a name or a selector.
        """
        wanted = sorted(set(kinds))
        assert ("v1", "Secret") not in wanted
        while wanted:
            where = f"--namespace={namespace}" if namespace else "--all-namespaces"
            try:
                text = self._get(",".join(map(_resource, wanted)), where, "--ignore-not-found", "--output=json", *more)
            except NotServedError as error:
                lacked = _NO_SUCH_KIND.search(str(error))
                rest = [one for one in wanted if not lacked or one[1] != lacked[1]]
                if rest == wanted:
                    raise
                wanted = rest
            else:
                return unlisted(json.loads(text)) if text else []
        return []

    def named(self, kind: Kind, namespace: str, name: str) -> Obj | None:
        return next(iter(self.objects([kind], namespace or "default", "--", name)), None)

    def raw(self, path: str) -> Any:
        return json.loads(self._get(f"--raw={path}"))

    def has_secret(self, namespace: str, name: str) -> bool:
        """Return whether the Secret exists. The request is for a table, so the API server sends none of its data."""
        return bool(self._get("secret", f"--namespace={namespace}", "--ignore-not-found", "--no-headers", "--", name))

    @functools.cached_property
    def title(self) -> str:
        """Return the words by which a sentence names the context."""
        current = self.context or run([*self._start(), "config", "current-context"]).stdout.decode().strip()
        return f"the context {current}" if current else "the cluster, for which kubectl has no context"

    def _start(self) -> list[str | Path]:
        if self.kubeconfig and not self.kubeconfig.is_file():
            raise InputError(Problem(f"--kubeconfig names the file {self.kubeconfig}, which does not exist"))
        chosen = {"kubeconfig": self.kubeconfig, "context": self.context}
        return [provide(KUBECTL), *(f"--{flag}={value}" for flag, value in chosen.items() if value)]

    def _get(self, *words: str) -> bytes:
        command = [*self._start(), "get", f"--request-timeout={_SECONDS}s", *words]
        try:
            done = run(command, timeout=3 * _SECONDS)
        except HostError as error:
            raise HostError(
                Problem(f"gitops-gen cannot read from {self.title}: {error.problems[0].message}", hint=_LOOK)
            ) from None
        if not done.returncode:
            return done.stdout.strip()
        said = urls.without_credentials(last_line(done.stderr)).removeprefix("error: ")
        problem = Problem(f"gitops-gen cannot read from {self.title}: {said}", hint=_advice(said))
        is_answer = _NO_SUCH_KIND.search(said) or re.search(r"\((NotFound|ServiceUnavailable|InternalError)\)", said)
        raise NotServedError(problem) if is_answer else HostError(problem)


def _resource(kind: Kind) -> str:
    group, _, version = kind[0].rpartition("/")
    return f"{kind[1]}.{version}.{group}"


def _advice(said: str) -> str:
    if "Forbidden" in said:
        return "Ask for the right to get and list that resource, or choose another context with --context."
    if re.search("Unauthorized|must be logged in|provide credentials", said):
        return "Sign in to the cluster again, or choose another context with --context."
    return _LOOK
