"""A chart as a set of files, and a release of a chart."""

from __future__ import annotations

import functools
import gzip
import hashlib
import tarfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from gitops_gen.errors import HostError, InputError, Problem
from gitops_gen.support import paths, yamlio
from gitops_gen.support.digests import digest, with_lf

MAX_CHART_BYTES = 100 * 1024 * 1024
NOT_AN_ARCHIVE = (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile)
_GIT_SETTINGS = (".gitignore", ".gitattributes")  # these files would make a clone differ from what was vendored


@dataclass(frozen=True, eq=False)
class Chart:
    """A Helm chart. A chart with no `files` is only referenced: the engine or Helm fetches it."""

    name: str
    version: str = ""
    repo: str = ""
    folder: str = ""  # the chart's path in the repository
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    bundled: bool = False

    @property
    def referenced(self) -> bool:
        return not self.files

    @property
    def is_local(self) -> bool:
        """Return whether the chart is a folder of the user's, which gitops-gen reads and never writes."""
        return not (self.bundled or self.repo)

    @functools.cached_property
    def digest(self) -> str:
        listing = "".join(f"{digest(content)}  {name}\n" for name, content in sorted(self.files.items()))
        return f"sha256:{hashlib.sha256(listing.encode()).hexdigest()}"

    def write(self, folder: Path) -> Path:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder


@dataclass(frozen=True)
class Release:
    """One use of a chart, with everything that Helm's output depends on."""

    name: str
    chart: Chart
    namespace: str
    kube_version: str
    values: dict[str, Any]
    api_versions: tuple[str, ...] = ()  # for `.Capabilities`, beside those that Helm always claims


@functools.cache
def bundled(name: str) -> Chart:
    files = read_folder(paths.CHARTS, name)
    return Chart(name, str(yamlio.load(files["Chart.yaml"])["version"]), "", f"charts/{name}", files, True)


@functools.cache
def bundled_names() -> list[str]:
    return sorted(file.parent.name for file in paths.CHARTS.glob("*/Chart.yaml"))


def read_folder(root: Path, folder: str) -> dict[str, bytes]:
    names = map(paths.check_utf8, paths.files_under(root, folder))
    prefix = len(PurePosixPath(folder).as_posix()) + 1
    return {name[prefix:]: _with_lf((root / name).read_bytes()) for name in names}


def oversized(chart: Chart) -> Problem | None:
    """Return a problem if the YAML aliases in a file of the chart expand past the limits.

    Helm limits how many values aliases expand to, but not how long those values are.
    """
    try:
        for name, content in chart.files.items():
            if name.endswith((".yaml", ".yml")):
                yamlio.check_aliases(content, f"{chart.folder}/{name}")
    except InputError as error:
        return error.problems[0]
    return None


def read_archive(archive: Path) -> dict[str, bytes]:
    """Return the files of a packaged chart. Nothing is extracted, so no entry can write to the disk."""
    files, size = {}, 0
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                name = member.name.partition("/")[2]
                if member.isdir() or PurePosixPath(name).name in _GIT_SETTINGS:
                    continue
                if not (member.isfile() and paths.is_generated(f"charts/{name}")):
                    raise InputError(Problem(f"{archive.name} holds {member.name!r}, which is not a plain file"))
                paths.check_utf8(f"{archive.name}/{name}")
                if (size := size + member.size) > MAX_CHART_BYTES:
                    raise InputError(Problem(f"{archive.name} is over the limit of {MAX_CHART_BYTES >> 20} MiB"))
                if stream := tar.extractfile(member):
                    files[name] = _with_lf(stream.read())
            tar.fileobj.read(1 << 20)  # gzip checks its checksum only at the end, which is past the last entry
    except NOT_AN_ARCHIVE:
        with archive.open("rb") as start:
            is_page = start.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
        message = f"{archive.name} is not a chart archive: it is {'a web page' if is_page else 'damaged or cut short'}"
        hint = "Check the chart repository's address, and whether a proxy or a login page answers in its place."
        raise HostError(Problem(message, hint=hint)) from None
    if "Chart.yaml" not in files:
        raise InputError(Problem(f"{archive.name} holds no Chart.yaml"))
    return files


def _with_lf(content: bytes) -> bytes:
    """Return text with LF line ends, so that every checkout gives Helm the same file.

    A file with a NUL is binary, as it is for git, and stays unchanged.
    """
    return content if b"\0" in content else with_lf(content)
