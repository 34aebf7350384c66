"""The editor that writes settings into cluster.yaml, and keeps the file's comments and layout."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

from gitops_gen.blueprint import Blueprint
from gitops_gen.spec import list_keys
from gitops_gen.spec.layers.lists import spellings, split_key
from gitops_gen.spec.layers.merge import SIZES, Merged, entry_name, layers_of, merge_all, with_plain_nodes
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.support import yamlio
from gitops_gen.support.yamlio import Node
from gitops_gen.support.yamlio.scalars import needs_quotes, resolve

# An empty section changes nothing and `null` deletes, but ruamel.yaml would read both as None.
_BLANK = "gitops-gen-blank"
# ruamel.yaml attaches a comment to the value above it. A key added after that value would land below the comment, and
# replacing the value would drop the comment. A temporary entry with this name holds the comment instead.
_HOLDER = "gitops-gen-holder"


def edit(text: str, settings: Sequence[Setting], blueprint: Blueprint | None = None, below: Sequence[str] = ()) -> str:
    """Return `text` with the settings merged in as a stronger layer. `below` is the path to the layer in `text`."""
    if not settings:
        return text
    from ruamel.yaml import YAML

    editor = YAML()
    editor.preserve_quotes, editor.width = True, 4096
    indented = re.search(r"^(?:nodes|clusters):.*\n(?:\s*#.*\n)*-", text, re.MULTILINE) is None
    editor.indent(mapping=2, sequence=4 if indented else 2, offset=2 if indented else 0)
    editor.representer.add_representer(
        type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    filled = _with_empty_sections(text)
    document = _load(_with_comments_held(filled, _load(filled, editor)), editor)
    layer = document
    for key in below:
        current = layer[key]
        layer[key] = (
            _unshared(current, inherited=_is_inherited(layer, key)) if isinstance(current, dict) and current else {}
        )
        layer = layer[key]
    for setting in settings:
        _merge_into(layer, with_plain_nodes(setting.layer()), editor, top=True)
    if not below and re.search(r"[+-]['\"]?\s*:", text + "".join(yamlio.dump(setting.layer()) for setting in settings)):
        written = merge_all([yamlio.read_mapping(text, ""), *(setting.layer() for setting in settings)])
        schema = list_keys.likely_schema(written, blueprint or Blueprint.bundled())
        _join_changes(document, written, list_keys.flatten(written, schema), editor)
    stream = io.StringIO()
    editor.dump(document, stream)
    return re.sub(rf"(?m)^ *(- )?{_HOLDER}.*\n", "", stream.getvalue()).replace(f": {_BLANK}", ":")


def keeps_blank_lines(text: str) -> bool:
    """Return whether `text` may have a `|+` or `>+` block, whose value includes the blank lines after it."""
    return re.search(r"[|>][0-9]?\+", text) is not None


def _load(text: str, editor: Any) -> Any:
    return next((found for found in editor.load_all(text) if found is not None), None) or {}


def _with_comments_held(text: str, document: Any) -> str:
    """Return `text` with a `_HOLDER` entry above the comments and blank lines that precede a key or an item."""
    lines = text.split("\n")
    blank_line = "" if keeps_blank_lines(text) else "| *"
    for number, is_item in sorted(_later_entries(document), reverse=True):
        indent, above = len(lines[number]) - len(lines[number].lstrip(" ")), number
        if lines[number].startswith("- ", indent) != is_item:
            continue
        leads_up = re.compile(rf" {{0,{indent}}}#.*" + blank_line)
        while above and leads_up.fullmatch(lines[above - 1]):
            above -= 1
        if above < number:
            lines.insert(above, " " * indent + (f"- {_HOLDER}" if is_item else f"{_HOLDER}-{number}: x"))
    return "\n".join(lines)


def _later_entries(data: Any) -> Iterator[tuple[int, bool]]:
    """Yield the line of each key and item that follows another, and whether it is an item.

    Anything under an anchor is skipped, because an alias would copy the holder.
    """
    if not hasattr(data, "lc") or data.fa.flow_style() or data.anchor.value:
        return
    is_list = isinstance(data, list)
    for index, (key, child) in enumerate(enumerate(data) if is_list else data.non_merged_items()):
        is_shared = getattr(getattr(child, "anchor", None), "value", None)  # an alias may have its anchor's line
        if index and not (is_list and is_shared) and (place := (data.lc.data or {}).get(key)):
            yield place[0], is_list
        yield from _later_entries(child)


def _join_changes(target: Any, merged: Node, flat: Node, editor: Any) -> None:
    """Where a setting and the file both change one list, write their combined effect."""
    for name in {split_key(key)[0] for key in merged.fields if split_key(key)[1]} - {"nodes"}:
        if sum(any(key in layer.fields for key in spellings(name)) for layer in layers_of(merged)) > 1:
            for key in spellings(name):
                if key in flat.fields and not flat.fields[key].is_blank:
                    target[key] = _editable(flat.fields[key], editor)
                else:
                    target.pop(key, None)
    for key, child in merged.fields.items():
        if isinstance(child, Merged) and isinstance(target.get(key), dict) and key in flat.fields:
            _join_changes(target[key], child, flat.fields[key], editor)
    entries = [entry for key in ("nodes", "nodes+") for entry in _entries(target.get(key))] if not merged.key else []
    for entry, flat_entry in zip(*((one.get("nodes") or one).items for one in (merged, flat)), strict=True):
        for current in entries:
            if _name_of(current) == entry_name(entry):
                _join_changes(current, entry, flat_entry, editor)


def _entries(nodes: Any) -> list[Any]:
    return [entry for entry in nodes if isinstance(entry, dict)] if isinstance(nodes, list) else []


def _name_of(entry: Any) -> str:
    return str(entry.get("name") or entry.get("role")).lower()


def _with_empty_sections(text: str) -> str:
    lines = text.split("\n")
    pending = yamlio.read_documents(text, "")
    while pending:
        node = pending.pop()
        pending += [*node.fields.values(), *node.items]
        if node.is_blank:
            lines[node.at.line - 1] = re.sub(r":(?=\s*(#|$))", f": {_BLANK}", lines[node.at.line - 1], count=1)
    return "\n".join(lines)


def _merge_into(target: Any, layer: Node, editor: Any, *, top: bool = False) -> None:
    for key, node in layer.fields.items():
        current = target.get(key)
        if top and key == "nodes" and node.items and (isinstance(current, list) or _entries(target.get("nodes+"))):
            for entry in node.items:
                is_added = entry_name(entry) in map(_name_of, _entries(target.get("nodes+")))
                _merge_entry(target["nodes+"] if is_added or not isinstance(current, list) else current, entry, editor)
        elif isinstance(current, dict) and node.fields:
            target[key] = _unshared(current, inherited=_is_inherited(target, key))
            _merge_into(target[key], node, editor)
        else:
            target[key] = _editable(node, editor)


def _merge_entry(entries: list[Any], entry: Node, editor: Any) -> None:
    name = entry.text_at("name") or entry.text_at("role")
    for index, current in enumerate(entries):
        if isinstance(current, dict) and _name_of(current) == name:
            entries[index] = current = _unshared(current, inherited=False)
            for size, other in SIZES.items():
                if entry.get(size) and other in current:
                    current[other] = None
            _merge_into(current, entry, editor)
            return
    entries.append(_editable(entry, editor))


def _is_inherited(mapping: Any, key: str) -> bool:
    """Return whether the map has this key only through `<<`. A plain dict was made by an edit, and has no `<<`."""
    return type(mapping) is not dict and key not in dict(mapping.non_merged_items())


def _unshared(mapping: Any, *, inherited: bool) -> Any:
    """Return the map, or a copy of it if changing it would also change its aliases."""
    anchor = getattr(mapping, "anchor", None)
    return dict(mapping.items()) if inherited or (anchor and anchor.value) else mapping


def _editable(node: Node, editor: Any) -> Any:
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString

    if isinstance(node.value, dict):
        return {key: _editable(child, editor) for key, child in node.value.items()}
    if isinstance(node.value, list):
        return [_editable(child, editor) for child in node.value]
    if node.quoted:
        return (
            DoubleQuotedScalarString(node.value)
            if needs_quotes(node.value) or not node.value.isprintable()
            else node.value
        )
    # ruamel.yaml's own types keep the spelling of 0644 and 1.30.
    return node.value if isinstance(resolve(node.value), str) else editor.load(node.value or "null")
