"""`gitops-gen show addons`, `show charts` and `show images`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from gitops_gen import pipeline
from gitops_gen.cli.common import print_json, print_table, printable, specified, warn
from gitops_gen.review.inventory.addons import listed_addons
from gitops_gen.review.inventory.charts import remote_charts
from gitops_gen.review.inventory.images import copies, images_of, mirror_prefix


def show_addons(root: Path, style: str) -> None:
    addons = listed_addons(specified(root))
    if style == "json":
        print_json({"addons": [asdict(addon) for addon in addons]})
        return
    on = [(one.name, one.origin, one.version, one.namespace, one.delivery) for one in addons if one.enabled]
    print_table(("ADD-ON", "ORIGIN", "VERSION", "NAMESPACE", "DELIVERY"), on)
    offered = [one for one in addons if one.origin == "catalogue" and not one.enabled]
    if available := [(one.name, one.version, one.description) for one in offered if not one.unavailable]:
        click.echo()
        print_table(("ON OFFER", "VERSION", "WHAT IT GIVES"), available)
        click.echo("\nTo turn an add-on on, run: gitops-gen set addons.NAME.enabled=true")
    for one in (one for one in offered if one.unavailable):
        click.echo(f"{one.name} is not on offer, because {one.unavailable}.")


def show_charts(root: Path, style: str) -> None:
    charts = remote_charts(specified(root))
    if style == "json":
        print_json({"charts": [asdict(chart) for chart in charts]})
        return
    for line in dict.fromkeys(f"{one.name} {one.version} {one.source} {one.target}" for one in charts):
        click.echo(printable(line))


def show_images(root: Path, style: str) -> None:
    generated = pipeline.generate(root)
    warn(generated.warnings)
    config, found = generated.build.config, images_of(generated.build)
    pulled, prefix = sorted(map(str, found.pulled)), mirror_prefix(config)
    pairs = list(dict.fromkeys(copies(config, found.pulled)))
    outside = [image for image in pulled if not image.startswith(prefix)]
    if style == "json":
        copied = [{"source": source, "target": target} for source, target in pairs]
        gaps = {"outsideMirror": outside, "unreadCharts": found.unread_charts, "notes": found.notes}
        print_json({"images": pulled, "copies": copied} | gaps)
        return
    for source, target in pairs:
        click.echo(printable(f"{source} {target}" if prefix else source))
    notes = [
        f"{image} is pulled from outside the mirror. Set the image's target in the chart or manifest that uses it."
        for image in outside
    ]
    if names := ", ".join(found.unread_charts):
        notes.append(
            f"These charts are not vendored, so the list may lack their images: {names}. Run: gitops-gen vendor"
        )
    for note in (*found.notes, *notes):
        click.echo(printable(note), err=True)
