"""The reader that applies the schema to nodes. It returns plain data with defaults, and every problem with its line."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, NamedTuple

from yamale import validators as yamale

from gitops_gen.errors import REQUIRED, MissingKey, Problem, did_you_mean, nearest
from gitops_gen.spec.schema.load import Schema
from gitops_gen.spec.schema.validators import BadValueError, Choice, Flags, Scalar, Section, Values, for_message
from gitops_gen.support.yamlio import Node
from gitops_gen.support.yamlio.node import child_key

# A provider, or the repository's own blueprint, decides which keys these includes have. Python has no types for them.
UNTYPED = ("provider", "machine", "settings")
_FLAG_NAME = re.compile(r"[A-Za-z0-9][-A-Za-z0-9_.]{0,255}")
_MAX_FLAG_VALUE = 1024  # Cluster API's limit


class Reading(NamedTuple):
    """The result of `read`. `data` has the schema's types, whatever was written.

    An optional value that has a problem is read as absent. A required value gets a stand-in, such as 0 or empty text.
    """

    data: dict[str, Any]
    problems: list[Problem]
    incomplete: list[str]  # the dotted keys of the maps in which a required value has a stand-in


def read(schema: Schema, include: str, node: Node, *, allow_unknown_keys: bool = False) -> Reading:
    reader = _Reader(schema, allow_unknown_keys)
    return Reading(reader.fields(include, node), reader.problems, reader.incomplete)


def read_without(taken: Schema, schema: Schema, include: str, node: Node) -> dict[str, Any]:
    """Return the data as if each key in `taken` had its validator from `taken`, and were not written."""
    ours = {name: fields | taken.get(name, {}) for name, fields in schema.items()}
    return _Reader(ours, unread=taken).fields(include, node)


def is_required(validator: Any) -> bool:
    return bool(validator.is_required) and "default" not in validator.kwargs and not isinstance(validator, Section)


class _Reader:
    def __init__(self, schema: Schema, allow_unknown_keys: bool = False, unread: Schema | None = None) -> None:
        self.schema, self.allow_unknown_keys, self.unread = schema, allow_unknown_keys, unread or {}
        self.problems: list[Problem] = []
        self.incomplete: list[str] = []
        self.partial = self.is_untyped = False

    def fields(self, include: str, node: Node) -> dict[str, Any]:
        known = self.schema[include]
        unknown = [] if self.allow_unknown_keys else [key for key in node.fields if key not in known]
        meant = {self._unknown_key(include, key, node.fields[key]) for key in unknown}
        data = {}
        for key, validator in known.items():
            child = None if key in self.unread.get(include, ()) else node.fields.get(key)
            if child and not child.is_null:
                data[key] = self.value(validator, child)
            else:
                if is_required(validator) and not self.partial and key not in meant:
                    missing = node.problem(REQUIRED, _how_to_set(key, validator), (key,))
                    self.problems.append(MissingKey(**vars(missing)))
                data[key] = self.absent(validator, Node({}, (child or node).at, child_key(node.key, key)))
            if data[key] is None and is_required(validator) and not (self.partial or self.is_untyped):
                data[key] = self.stand_in(validator, Node({}, (child or node).at, child_key(node.key, key)))
                self.incomplete.append(node.key)
        return data

    def stand_in(self, validator: Any, place: Node) -> Any:
        if isinstance(validator, yamale.Any) and validator.validators:
            return self.stand_in(validator.validators[0], place)
        if isinstance(validator, yamale.Include):
            self.incomplete.append(place.key)
            return _Reader(self.schema).fields(validator.include_name, replace(place, value={}))
        return validator.stand_in if isinstance(validator, Scalar) else self.absent(validator, place)

    def item(self, validator: Any, node: Node) -> Any:
        """Read an item of a list or a map. A bad item gets a stand-in, so that the paths of the others stay right."""
        value = self.value(validator, node)
        return self.stand_in(validator, node) if value is None else value

    def absent(self, validator: Any, place: Node) -> Any:
        if isinstance(validator, Section):
            return self.value(validator, replace(place, value={}))
        if isinstance(validator, yamale.List | yamale.Map):
            return [] if isinstance(validator, yamale.List) else {}
        return validator.kwargs.get("default")

    def value(self, validator: Any, node: Node) -> Any:
        try:
            return self._value(validator, node)
        except BadValueError as error:
            self.problems.append(node.problem(error.message, error.hint))
        was_partial, self.partial = self.partial, True
        absent = self.absent(validator, node)
        self.partial = was_partial
        return absent

    def _value(self, validator: Any, node: Node) -> Any:
        if isinstance(validator, yamale.Any):
            return self._any(validator, node)
        if not _has_shape(validator, node):
            raise _wrong_shape(validator, node)
        if isinstance(validator, Scalar):
            return validator.parse(node.text)
        if isinstance(validator, yamale.Include):
            return self._include(validator, node)
        if isinstance(validator, Values):
            return node.plain() or {}
        if isinstance(validator, Flags):
            return self._flags(node)
        _check_size(validator, node)
        each = validator.validators[0] if len(validator.validators) == 1 else yamale.Any(*validator.validators)
        if isinstance(validator, yamale.List):
            return [self.item(each, item) for item in node.items]
        for key, child in _entries(node):
            if "key" in validator.kwargs:
                self.value(validator.kwargs["key"], replace(child, value=key, quoted=True))
        return {key: self.item(each, child) for key, child in _entries(node)}

    def _include(self, validator: Any, node: Node) -> dict[str, Any]:
        outside = self.partial, self.is_untyped
        self.partial |= validator.kwargs.get("partial", False)
        self.is_untyped |= validator.include_name in UNTYPED
        data = self.fields(validator.include_name, node)
        self.partial, self.is_untyped = outside
        return data

    def _any(self, validator: Any, node: Node) -> Any:
        """Read `node` with the first alternative that fits its shape and accepts it."""
        if not validator.validators:
            return node.plain()
        fitting = [option for option in validator.validators if _has_shape(option, node)]
        *earlier, last = fitting or validator.validators[:1]
        for option in earlier:
            if not isinstance(option, Scalar) or option.is_valid(node.text):
                return self._value(option, node)
        return self._value(last, node)

    def _flags(self, node: Node) -> dict[str, str]:
        flags = {}
        for name, child in _entries(node):
            parts = child.items if isinstance(child.value, list) else [child]
            flags[name] = ",".join(part.text for part in parts)
            if not _FLAG_NAME.fullmatch(name):
                self.problems.append(child.problem("this is not the name of a flag", "Write each flag as name: value"))
            elif any(part.is_null or not isinstance(part.value, str) for part in parts):
                hint = 'Give the flag a text, such as "true", or a list to join with commas.'
                self.problems.append(child.problem("this flag has no usable value", hint))
            elif len(flags[name]) > _MAX_FLAG_VALUE:
                self.problems.append(child.problem(f"Cluster API allows {_MAX_FLAG_VALUE} characters in a flag"))
        return flags

    def _unknown_key(self, include: str, key: str, node: Node) -> str | None:
        """Report the key, and return the key that was probably meant."""
        if key.endswith(("+", "-")) and key[:-1] in self.schema[include]:
            self.problems.append(
                node.problem(f"{key[:-1]} is not a list", f"Write the key without the {key[-1]} at its end.")
            )
        elif not node.is_null or node.is_blank:  # a null may be deleting another provider's setting
            hint = did_you_mean(key, self.schema[include]) or "No key can be set here."
            self.problems.append(node.problem("this key is unknown", hint))
        return nearest(key, self.schema[include])


def _entries(node: Node) -> list[tuple[str, Node]]:
    """Return the entries that no `null` has deleted, sorted, so that their written order never matters."""
    return [(key, child) for key, child in sorted(node.fields.items()) if child.is_blank or not child.is_null]


def _has_shape(validator: Any, node: Node) -> bool:
    if isinstance(validator, Scalar):
        return isinstance(node.value, str) and not node.is_null
    return node.is_blank or isinstance(node.value, list if isinstance(validator, yamale.List) else dict)


def _wrong_shape(validator: Any, node: Node) -> BadValueError:
    found = {dict: "a map", list: "a list"}.get(type(node.value)) or (
        "empty" if node.is_null else for_message(node.text)
    )
    if isinstance(validator, Scalar):
        hint = 'Write "" for empty text.' if node.is_null else "If the value is meant as text, put it in quotes."
        message = f"the value must be {validator.noun}, but is {found}"
        return BadValueError(message, hint if validator.noun == "text" else "")
    if isinstance(validator, yamale.List):
        return BadValueError(f"the value must be a list, but is {found}", "Start each item with '- ', or write [a, b].")
    return BadValueError(f"the value must be a map, but is {found}", "Write each entry on a line below, as key: value")


def _check_size(validator: Any, node: Node) -> None:
    size = len(node.value)
    if size > validator.kwargs.get("max", size):
        raise BadValueError(f"the number of entries must be at most {validator.kwargs['max']}, but is {size}")
    if size < validator.kwargs.get("min", size):
        raise BadValueError(f"the number of entries must be at least {validator.kwargs['min']}, but is {size}")


def _how_to_set(key: str, validator: Any) -> str:
    if isinstance(validator, Choice):
        return (
            f"Write {key}: {validator.args[0]}"
            if len(validator.args) == 1
            else did_you_mean("", map(str, validator.args))
        )
    if "example" in validator.kwargs:
        return f"For example, write {key}: {validator.kwargs['example']}"
    return str(validator.kwargs.get("description", ""))
