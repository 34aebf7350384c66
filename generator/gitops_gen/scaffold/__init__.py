"""`new-cluster`: a repository's inputs, its first render and its first commit."""

from __future__ import annotations

import contextlib
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from gitops_gen import pipeline
from gitops_gen.errors import Problem, raise_if_any
from gitops_gen.model.generated import Generated
from gitops_gen.render import files
from gitops_gen.render.ignored import ignored_files
from gitops_gen.render.inputs import chart_files
from gitops_gen.render.vendored import copies
from gitops_gen.review import leaks
from gitops_gen.scaffold import first_commit, inputs, place, skeleton
from gitops_gen.scaffold.inputs import Request
from gitops_gen.scaffold.vendor import Puller
from gitops_gen.spec import layers
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.support import paths, yamlio
from gitops_gen.support.disk import temporary_folder

__all__ = ["Created", "Request", "create"]


@dataclass(frozen=True)
class Created:
    root: Path
    generated: Generated
    warnings: list[Problem]
    work_tree: Path | None  # the git work tree around the folder, if the folder is no repository of its own
    committed: bool


def create(request: Request) -> Created:
    """Create the repository. It is rendered in a temporary folder first, so a failure writes nothing."""
    text, file_layer = inputs.starting_point(request)
    settings = list(request.settings)
    given = _merged(file_layer, settings)
    root = (request.output or Path(inputs.name_in(given))).absolute()
    site = place.inspect(root)
    settings += place.derived_settings(site, given)
    complete = _merged(file_layer, settings)
    puller = Puller()
    with temporary_folder() as folder:
        draft = Path(folder)
        inputs.copy_companions(request, complete, draft)
        vendored = copies(draft, complete, None, puller.fetch)
        files.write_new(draft, vendored.files)
        options = pipeline.Options(pull=puller.when_needed, vendored=vendored)
        # The first render reads the layers, so that a problem names the user's own file or flag.
        first = pipeline.generate(draft, options, complete)
        _refuse_credentials(first, draft)
        config = first.build.config
        text = inputs.edited(text, [*settings, *inputs.written_in(config, complete)], config.blueprint)
        (draft / paths.CONFIG_FILE).write_text(inputs.with_editor_hint(text), encoding="utf-8")
        skeleton.write(first.build, draft, request.context)
        generated = pipeline.generate(draft, options)
        if request.check:
            request.check(generated)
        own = {name: (draft / name).read_bytes() for name in paths.files_under(draft, ".")}
    commits = request.use_git and site.work_tree is None
    with _installed(root, own | generated.files) as top:
        if commits:
            first_commit.make(top, generated, list(own))
    generated = generated.with_warnings(ignored_files(root, generated))
    return Created(root, generated, [*request.notes, *generated.warnings], site.work_tree, commits)


def _merged(file_layer: yamlio.Node, settings: list[Setting]) -> yamlio.Node:
    merged = layers.merge_all([file_layer, *(setting.layer() for setting in settings)])
    return replace(merged, at=file_layer.at, key="")  # A missing key is reported at the file, not at a flag.


def _refuse_credentials(generated: Generated, draft: Path) -> None:
    """Raise an error if a copied file holds a credential. Folders are copied whole, with files no render reads."""
    if copied := {name: (draft / name).read_bytes() for name in paths.files_under(draft, ".")}:
        raise_if_any(leaks.findings(generated.build, copied, chart_files(generated.build)))


@contextlib.contextmanager
def _installed(root: Path, contents: dict[str, bytes]) -> Iterator[Path]:
    """Write the files and yield their folder. If the block fails they are removed, so the command can run again."""
    if not root.exists():
        with files.new_folder(root) as folder:
            files.write_new(folder, contents)
            yield folder
        return
    with files.exclusive(root):
        place.inspect(root)  # another run may have got here first
        created = {name.partition("/")[0] for name in contents} | {paths.WORK_FOLDER, ".git"}
        created -= {entry.name for entry in root.iterdir()}
        try:
            files.write(root, files.compare(root, contents, {}))
            yield root
        except BaseException:
            for name in created:
                shutil.rmtree(root / name, ignore_errors=True)
                with contextlib.suppress(OSError):
                    (root / name).unlink()
            raise
