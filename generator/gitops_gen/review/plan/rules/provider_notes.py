"""The note that a provider's `provider.yaml` gives for a changed machine template."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Note


def machine_templates_change(comparison: Comparison) -> Iterator[Note]:
    note = comparison.config.provider_facts["newMachineTemplateNote"]
    pairs = (pair for pool in comparison.pools for pair in pool.kept)
    if (
        note
        and not comparison.is_another_provider
        and any(
            old.content.get(part) != new.content.get(part)
            for old, new in pairs
            for part in ("machine", "machine template")
        )
    ):
        yield Note(note)


RULES = (machine_templates_change,)
