"""Stand-ins: plain words that replace the values that Kustomize would change or refuse, until it has run."""

from __future__ import annotations

import hashlib
import itertools
import re
from collections import Counter
from typing import Any

from gitops_gen.render.patches.merge_keys import Kind, Lists, MergedList, kind_of
from gitops_gen.render.patches.patch import DIRECTIVE, TEXT_MAPS, Fields, Patch, fields_of
from gitops_gen.render.patches.targets import may_match
from gitops_gen.support.kube.objects import Obj

_WORD = re.compile(r"gitops-gen-stand-in-[0-9a-f]{16}")
_ABSENT = "gitops-gen-stand-in-absent"  # the key that has this value is removed
_MISREAD_TEXT = re.compile("[\x7f-\x9f\ufffe\uffff]|\\A\\s*\t.*\n|\\A\n+ ")
_MISREAD_KEYS = ("", "<<")
_MISREAD_LABEL = re.compile(r"[-+]?\d[-\d._]*|0[xo][\da-f]+|\d+e\d+|true|false|null", re.IGNORECASE)
_KUSTOMIZES_OWN = re.compile(
    r"(alpha\.)?config\.(kubernetes|k8s)\.io/(local-config|origin|transformations|path|index|id)"
    r"|(internal\.config\.kubernetes|kustomize\.config\.k8s)\.io/.*"
)
_NUMBER_OR_SHARE = re.compile(r"max[A-Z]\w+|minAvailable|unhealthyLessThanOrEqualTo")
_LARGEST_EXACT = 2**53


class StandIns:
    """The stand-ins for one build.

    Equal values get equal words, so a patch can still test a value or use it as a key.
    """

    def __init__(self, lists: dict[Kind, Lists]) -> None:
        self._lists = lists
        self._values: dict[str, Any] = {}
        self._suffixes: dict[str, str] = {}
        # Repeated items that JSON patches add are numbered downwards, and all others upwards.
        self._added = itertools.count(-1, -1)
        self._seen: dict[Fields, set[str]] = {}  # the keys that each merged list may hold by now

    def for_object(self, obj: Obj) -> Obj:
        hidden: Obj = self._hidden(obj, (), self._lists.get(kind_of(obj), {}), None)
        return hidden

    def for_patch(self, patch: Patch) -> Patch:
        """Return `patch` with stand-ins.

        Call `for_object` for all objects first, and then pass the patches in order.
        """
        kinds = (lists for (_, kind), lists in self._lists.items() if may_match(patch.target.get("kind"), kind))
        lists = {fields: merged for of_kind in kinds for fields, merged in of_kind.items()}
        if not isinstance(patch.body, list):
            return patch.with_body(self._hidden(patch.body, (), lists, patch))
        return patch.with_body([self._operation(step, lists, patch) for step in patch.body])

    def for_suffix(self, suffix: str) -> str:
        """Return a stand-in for a `tagSuffix`, which Kustomize adds once or twice, depending on the object's kind."""
        word = self._word(suffix, f"suffix {len(self._suffixes)}")
        self._suffixes[word] = suffix
        return word

    def restored(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {self._text(key): self.restored(value) for key, value in data.items() if not _is_absent(value)}
        if isinstance(data, list):
            return [self.restored(item) for item in data]
        if isinstance(data, str) and self._values:
            return self._values[data] if data in self._values else self._text(data)
        return data

    def _text(self, text: str) -> str:
        for word in self._suffixes:
            text = text.replace(word * 2, word)
        return _WORD.sub(lambda word: str(self._values.get(word[0], word[0])), text)

    def _word(self, value: Any, salt: object = "") -> str:
        word = f"gitops-gen-stand-in-{hashlib.sha256(ascii((value, salt)).encode()).hexdigest()[:16]}"
        self._values[word] = value
        return word

    def _operation(self, step: Any, lists: Lists, patch: Patch) -> Any:
        if not (isinstance(step, dict) and "value" in step):
            return step
        fields, value = fields_of(step), self._hidden(step["value"], fields_of(step), lists, patch)
        if step.get("op") == "add" and isinstance(value, dict) and (merged := lists.get(fields)) and merged.key:
            seen = self._seen.setdefault(fields, set())
            repeat = next(self._added) if merged.name_of(value) in seen else 0
            seen.add(merged.name_of(value))
            value = self._told_apart(value, merged, repeat, is_given=False)
        return step | {"value": value}

    def _hidden(self, data: Any, fields: Fields, lists: Lists, patch: Patch | None) -> Any:
        if len(fields) == 3 and fields[0] == "metadata" and fields[1] in TEXT_MAPS:
            if data is None and patch:  # Kustomize reads every label and annotation as text
                return _ABSENT
            if data is None or isinstance(data, dict | list):
                return self._word(data)
        if len(fields) == 2 and fields[0] == "metadata" and fields[1] in TEXT_MAPS and data is None:
            return {DIRECTIVE: "delete"} if patch and patch.is_merge else None
        if isinstance(data, dict):
            return {
                self._key(key, value, fields, patch): self._hidden(value, (*fields, key), lists, patch)
                for key, value in data.items()
            }
        if isinstance(data, list):
            items = [self._hidden(item, fields, lists, patch) for item in data]
            merged = lists.get(fields)
            return self._distinct(items, fields, merged, patch) if merged and merged.key else items
        return self._word(data) if _is_misread(data, fields) else data

    def _key(self, key: str, value: Any, fields: Fields, patch: Patch | None) -> str:
        if len(fields) == 2 and fields[0] == "metadata" and fields[1] in TEXT_MAPS:
            is_an_order = patch and value is not None  # a patch may mean Kustomize to act on its own annotation
            if _MISREAD_LABEL.fullmatch(key) or (_KUSTOMIZES_OWN.fullmatch(key) and not is_an_order):
                return self._word(key)
        return self._word(key) if key in _MISREAD_KEYS or _MISREAD_TEXT.search(key) else key

    def _distinct(self, items: list[Any], fields: Fields, merged: MergedList, patch: Patch | None) -> list[Any]:
        """Give distinct keys to the items that share a key or have none, because a merge would keep only one."""
        counts, distinct = Counter[str](), []
        for item in items:
            if isinstance(item, dict) and item.keys() != {DIRECTIVE}:
                name = merged.name_of(item)
                repeat = counts[name] if DIRECTIVE not in item else 0
                counts[name] += DIRECTIVE not in item
                item = self._told_apart(item, merged, repeat, is_given=bool(patch and patch.is_merge))
            distinct.append(item)
        self._seen.setdefault(fields, set()).update(counts)
        return distinct

    def _told_apart(self, item: Obj, merged: MergedList, repeat: int, *, is_given: bool) -> Obj:
        value, variant = item.get(merged.key), merged.variant_of(item)
        if value is None:
            return item | {merged.key: f"{_ABSENT}-{repeat}"}
        # A patch that gives a repeated flag or variable gives all of its values. Ports differ in their protocols.
        if repeat and not is_given and isinstance(value, str) and _names(merged, item):
            return item
        return item | {merged.key: self._word(value, (variant, repeat))} if variant or repeat else item


def _names(merged: MergedList, item: Obj) -> bool:
    """Return whether a patch names this very item. Conditions that share a status are different items."""
    return "status" not in merged.keys and merged.name_of(item) in map(merged.name_of, merged.items)


def _is_absent(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(_ABSENT)


def _is_misread(value: Any, fields: Fields) -> bool:
    if isinstance(value, str):
        # A number from a patch would keep the quotes of the text that it replaces.
        is_share = value.endswith("%") and bool(fields) and _NUMBER_OR_SHARE.fullmatch(fields[-1])
        return bool(is_share or _MISREAD_TEXT.search(value))
    return isinstance(value, int) and abs(value) > _LARGEST_EXACT
