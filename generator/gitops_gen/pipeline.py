"""The stages that turn a repository's inputs into its files. Only `render` and `save` write to the repository."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gitops_gen import __version__, engines, spec
from gitops_gen.controlplanes import CONTROL_PLANES
from gitops_gen.errors import CheckError, InputError, Location, Problem, in_file_order, raise_if_any
from gitops_gen.features import FEATURES
from gitops_gen.model import lock
from gitops_gen.model.build import Build, Output
from gitops_gen.model.generated import Generated
from gitops_gen.model.history import History
from gitops_gen.model.lock import Lock, Retired
from gitops_gen.render import applying, checksums, extras, files, followers, hooks, inputs, objects, patches
from gitops_gen.render.files import Changes
from gitops_gen.render.files.record import digests, record
from gitops_gen.render.history import edition_of, likely_edition, recall
from gitops_gen.render.ignored import ignored_files
from gitops_gen.render.objects import emptied, namespaces
from gitops_gen.render.objects.chart_sources import Pull
from gitops_gen.render.vendored import Vendored, copies
from gitops_gen.review import checks, leaks, user_data
from gitops_gen.spec import Config, addons, formats, layers
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.git_place import misplaced
from gitops_gen.spec.tested_versions import addons_are_tested
from gitops_gen.spec.topology import derive_pools
from gitops_gen.state.subject import Subject
from gitops_gen.support import charts, paths
from gitops_gen.support.kube.version import Version
from gitops_gen.support.programs.finder import substitutes
from gitops_gen.support.yamlio import Node


@dataclass(frozen=True)
class Options:
    force: bool = False
    upgrade: bool = False
    drop_retired: bool = False
    pull: Pull | None = None
    inherited: dict[str, bytes] | None = None  # a fleet's files for this repository, written with the output
    vendored: Vendored | None = None  # the folders copied from git, if they may be newer than the lock
    home: Path | None = None  # the real repository, when the inputs are read from a temporary copy of it


DEFAULTS = Options()


@dataclass(frozen=True)
class Draft:
    """A cluster whose charts Helm has not rendered yet."""

    build: Build
    previous: Lock | None
    history: History
    retired: Retired
    carried_over: Lock  # the last lock, whose permissions and folders are kept; empty with --drop-retired
    inherited: dict[str, bytes] | None
    vendored: Vendored


@dataclass(frozen=True)
class Outcome:
    generated: Generated
    changes: Changes
    backup: Path | None = None


def changes_of(root: Path, generated: Generated) -> Changes:
    """Return how the disk differs from what a render would write."""
    own_charts = [
        deliverable.chart.folder
        for deliverable in generated.build.deliverables
        if deliverable.chart and deliverable.chart.is_local
    ]
    previous = generated.previous or Lock()
    recorded = previous.files | (previous.inherited if paths.INHERITED_FILE in generated.files else {})
    return files.compare(root, generated.files, recorded, own_charts)


def render(root: Path, options: Options = DEFAULTS) -> Outcome:
    """Bring the generated files of the repository at `root` up to date."""
    with files.exclusive(root):
        return save(root, generate_in_place(root, options), options)


def check(root: Path, options: Options = DEFAULTS) -> tuple[Generated, list[Problem]]:
    """Return what a render would write, and a problem for each file on disk that differs from it."""
    with files.exclusive(root):
        generated = generate_in_place(root, options)
        changes = changes_of(root, generated)
    return generated.with_warnings(substitutes() if changes else ()), changes.differences()


def generate_in_place(root: Path, options: Options = DEFAULTS) -> Generated:
    """Run `generate` for a folder in the place where it will be committed.

    Add warnings if the settings do not match the folder's place in git, or if git ignores files that it needs.
    """
    generated, home = generate(root, options), options.home or root
    return generated.with_warnings([*misplaced(home, generated.build.config), *ignored_files(home, generated)])


def generate(root: Path, options: Options = DEFAULTS, written: Node | None = None) -> Generated:
    """Return what a render would write. `written`, if given, replaces the repository's own settings."""
    draft = begin(root, options, written)
    return finish(draft, with_charts(draft, charts.render_all(objects.releases(draft.build))))


def configure(root: Path, written: Node | None = None, edition: int | None = None) -> Config:
    """Read and check the repository's settings.

    `edition` is the cluster's current edition. It selects the bundled overlays, unless the settings name another.
    """
    key_rules = [rule for feature in FEATURES for rule in feature.key_rules]
    written = written or layers.read_written(root)
    config = spec.configure(written, root, edition or likely_edition(root, lock.read(root, salvage=True)), key_rules)
    return _in_edition(config, written, config.edition)


def _in_edition(config: Config, written: Node | None, edition: int) -> Config:
    edition = config.keys["edition"] or edition
    return config if edition == config.inherited_edition else configure(config.root, written, edition)


def specify(config: Config, retired: Iterable[str] = ()) -> ClusterSpec:
    """Derive the machines and the template context, decide which add-ons are on, and run the features' rules."""
    topology = replace(derive_pools(config), retired=tuple(retired))
    context = config.template_context
    for feature in FEATURES:
        topology = feature.topology(topology, config) if feature.topology else topology
        context |= feature.context(config) if feature.context else {}
    needs = {name: addon for feature in FEATURES for name, addon in feature.context_needs.items()}
    cluster = ClusterSpec(config, topology, *addons.declare(config, context | {"topology": topology}, needs))
    contexts = (cluster.context | {"pool": pool} for pool in topology.pools)
    formats.check_nodes(config.blueprint, f"{config.provider_folder}/node.yaml.j2", contexts)
    findings = (finding for feature in FEATURES for rule in feature.rules for finding in rule(cluster))
    warnings = in_file_order([*config.warnings, *raise_if_any(findings), *addons_are_tested(cluster)])
    return replace(cluster, config=replace(config, warnings=tuple(warnings)))


def begin(root: Path, options: Options, written: Node | None = None) -> Draft:
    previous = _usable(lock.read(root, salvage=options.force))
    written = written or layers.read_written(root)
    vendored = options.vendored or copies(root, written, previous)
    config = configure(root, written, likely_edition(root, previous))
    history = recall(options.home or root, config, previous)
    config = followers.held_back(_in_edition(config, written, edition_of(root, history, previous)), history)
    retired = CONTROL_PLANES[config.origin].retired_pools(config, history, options.drop_retired)
    cluster = specify(config, retired)
    raise_if_any(finding for feature in FEATURES for rule in feature.file_rules for finding in rule(cluster))
    sources = objects.ChartSources(previous.charts if previous else {}, options.pull)
    carried_over = Lock() if options.drop_retired else history.lock
    return Draft(objects.draft(cluster, sources), previous, history, retired, carried_over, options.inherited, vendored)


def with_charts(draft: Draft, renderings: Sequence[charts.Rendering]) -> patches.Unpatched:
    return patches.prepare(objects.complete(draft.build, renderings))


def finish(draft: Draft, unpatched: patches.Unpatched) -> Generated:
    previous = draft.previous
    build = checksums.refresh(unpatched.build, patches.apply(unpatched))
    build = hooks.select(build)
    build = applying.prepare(build)
    build = namespaces.label(build)
    build = hooks.rename(build, previous)
    build = emptied.keep(build, draft.carried_over.units)
    build, machines = CONTROL_PLANES[build.config.origin].finish(build, draft.retired)
    output = engines.deliver(build, draft.carried_over.permitted)
    output = replace(output, files=output.files | extras.files_of(build.spec))
    build = _judged(build, output, (draft.inherited or {}) | draft.vendored.files)
    contents = files.lay_out(build, output) | draft.vendored.files
    inherited = digests(draft.inherited) if draft.inherited else (previous or Lock()).inherited
    new_lock = replace(record(build, output, contents), machines=machines, retired=draft.retired)
    new_lock = replace(new_lock, inherited=inherited, sources=draft.vendored.pins)
    contents |= (draft.inherited or {}) | {paths.LOCK_FILE: new_lock.text().encode()}
    return Generated(build, output, contents, new_lock, previous)


def _judged(build: Build, output: Output, copied: dict[str, bytes]) -> Build:
    """Check the finished objects, and return the build with the warnings found. Raise InputError on any error."""
    subject = Subject.of(output.folders, build.config.keys["secrets"]["allow"], build.config.source)
    build = build.with_warnings(raise_if_any(checks.findings(replace(subject, spec=build.spec), build.config)))
    build = build.with_warnings(raise_if_any(user_data.findings(build)))
    found = leaks.findings(build, inputs.contents(build) | copied, inputs.chart_files(build))
    return build.with_warnings(raise_if_any(found))


def save(root: Path, generated: Generated, options: Options) -> Outcome:
    """Write the generated files.

    Raise an error instead if that would overwrite a hand edit without --force, or let another version of gitops-gen
    replace machines without --upgrade.
    """
    changes, previous = changes_of(root, generated), generated.previous
    if changes.edited and not options.force:
        raise CheckError(*changes.hand_edits())
    if previous and previous.tool != __version__ and not options.upgrade:
        from gitops_gen.review.plan import guard

        guard.check(root, previous, generated.files, generated.build.config)
    return Outcome(generated, changes, files.write(root, changes))


def _usable(previous: Lock | None) -> Lock | None:
    if previous and Version.parse(previous.tool) > Version.parse(__version__):
        message = f"gitops-gen {previous.tool} rendered this repository, but you are running the older {__version__}"
        raise InputError(
            Problem(message, Location(paths.LOCK_FILE), hint=f"Upgrade gitops-gen to {previous.tool} or later.")
        )
    return previous
