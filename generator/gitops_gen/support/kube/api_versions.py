"""What a cluster's discovery gives a chart as `.Capabilities.APIVersions`."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable

from gitops_gen.support.kube import definitions
from gitops_gen.support.kube.objects import Obj, dig, maps_at, of_kind

# These kinds have a definition, but are not resources of the group that the definition names.
_NO_RESOURCE = re.compile(
    ".*List|APIGroup|APIVersions|(Admission|Conversion)Review|DeleteOptions|Status|WatchEvent"
    "|Eviction|Scale|TokenRequest"
)


@functools.cache
def built_in(minor: int) -> frozenset[str]:
    """Return the stable API versions and kinds of this Kubernetes minor version.

    The API server serves an alpha or a beta version only if it is told to.
    """
    return with_groups(
        f"{api_version}/{kind}"
        for api_version, kind in definitions.served_kinds(minor)
        if re.fullmatch(r"(.*/)?v[0-9]+", api_version) and not _NO_RESOURCE.fullmatch(kind)
    )


def defined_by(objects: Iterable[Obj]) -> frozenset[str]:
    """Return each `group/version/Kind` that the CRDs among `objects` serve."""
    return frozenset(
        f"{dig(crd, 'spec', 'group')}/{version.get('name')}/{dig(crd, 'spec', 'names', 'kind')}"
        for crd in of_kind(objects, "CustomResourceDefinition")
        for version in maps_at(crd, "spec", "versions")
        if version.get("served")
    )


def with_groups(entries: Iterable[str]) -> frozenset[str]:
    """Return `entries` with the `group/version` of each `group/version/Kind` added, as a cluster lists both."""
    return frozenset(one for entry in entries for one in (entry, re.sub(r"/[A-Z][^/]*$", "", entry)))
