"""The Yamale validators that gitops-gen's schemas can use.

A scalar's validator reads the text as it was written, so the schema decides what `1.30` or `no` means.
"""

from __future__ import annotations

import ipaddress
import re
from typing import Any

from yamale import validators as yamale

from gitops_gen.errors import did_you_mean
from gitops_gen.support.kube.names import MAX_LABEL, is_dns_label, slug
from gitops_gen.support.kube.version import DEFAULT_KUBERNETES, Version
from gitops_gen.support.urls import has_credential
from gitops_gen.support.yamlio.scalars import resolve

OPTIONS = {"added", "default", "description", "example", "key", "max", "min", "partial", "pattern"}


class BadValueError(Exception):
    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message, self.hint = message, hint


class Scalar(yamale.Validator):  # type: ignore[misc]
    noun = "text"
    stand_in: Any = ""  # what rules see in place of a required value that could not be read

    def parse(self, text: str) -> Any:
        """Return the value that `text` stands for, or raise BadValueError."""
        raise NotImplementedError

    def json_schema(self) -> dict[str, Any]:
        raise NotImplementedError

    def _is_valid(self, value: Any) -> bool:
        try:
            self.parse(str(value))
        except BadValueError:
            return False
        return True

    def _options(self, **names: str) -> dict[str, Any]:
        return {theirs: self.kwargs[ours] for ours, theirs in names.items() if ours in self.kwargs}


class Text(Scalar):
    tag = "str"

    def parse(self, text: str) -> str:
        example = f"For example, write: {self.kwargs['example']}" if "example" in self.kwargs else ""
        if len(text) < self.kwargs.get("min", 0):
            raise BadValueError(
                f"the value must have at least {self.kwargs['min']} characters"
                if text
                else "the value cannot be empty",
                example,
            )
        if len(text) > self.kwargs.get("max", len(text)):
            raise BadValueError(f"the value has {len(text)} characters, and the limit is {self.kwargs['max']}")
        if "pattern" in self.kwargs and not re.fullmatch(self.kwargs["pattern"], text):
            hint = example or f"The value must match this pattern: {self.kwargs['pattern']}"
            if "://" in text and has_credential(text):  # no message may repeat a credential
                raise BadValueError("this URL cannot hold a user or a password, because it is kept in git", hint)
            raise BadValueError(f"{for_message(text)} does not have the expected form", hint)
        return text

    def json_schema(self) -> dict[str, Any]:
        pattern = {"pattern": f"^(?:{self.kwargs['pattern']})$"} if "pattern" in self.kwargs else {}
        limits = self._options(min="minLength", max="maxLength")
        return {"type": ["string", "number", "boolean"], **limits, **pattern}


class Name(Scalar):
    tag = "name"
    noun = "a name"

    def parse(self, text: str) -> str:
        limit = self.kwargs.get("max", MAX_LABEL)
        if len(text) > limit:
            raise BadValueError(f"the name has {len(text)} characters, and the limit is {limit}")
        if not is_dns_label(text):
            hint = "Use lower-case letters, digits and hyphens" + (f", as in {slug(text)}." if slug(text) else ".")
            raise BadValueError(f"{for_message(text)} is not a valid name", hint)
        return text

    def json_schema(self) -> dict[str, Any]:
        limit = self.kwargs.get("max", MAX_LABEL)
        return {"type": "string", "maxLength": limit, "pattern": "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"}


class Integer(Scalar):
    tag = "int"
    noun = "a whole number"
    stand_in = 0

    def parse(self, text: str) -> int:
        if re.fullmatch(r"0[0-9]{1,17}", text) and int(text) > 7:
            raise BadValueError(f"{text} could be octal or decimal", "Remove the leading zero.")
        if not (digits := re.fullmatch(r"([-+]?[0-9]{1,18})(\.0+)?", text.strip())):
            raise BadValueError(f"{for_message(text)} is not a whole number")
        return int(self._in_range(int(digits[1])))

    def _in_range(self, number: float) -> float:
        if number < self.kwargs.get("min", number):
            raise BadValueError(f"{number} is below the minimum of {self.kwargs['min']}")
        if number > self.kwargs.get("max", number):
            raise BadValueError(f"{number} is over the limit of {self.kwargs['max']}")
        return number

    def json_schema(self) -> dict[str, Any]:
        return {"type": "integer", **self._options(min="minimum", max="maximum")}


class Number(Integer):
    tag = "num"
    noun = "a number"

    def parse(self, text: str) -> Any:
        number = resolve(text)
        if isinstance(number, bool) or not isinstance(number, int | float):
            raise BadValueError(f"{for_message(text)} is not a number")
        return self._in_range(number)

    def json_schema(self) -> dict[str, Any]:
        return super().json_schema() | {"type": "number"}


class Boolean(Scalar):
    tag = "bool"
    noun = "true or false"
    stand_in = False

    def parse(self, text: str) -> bool:
        if not isinstance(value := resolve(text.lower()), bool):
            raise BadValueError(f"{for_message(text)} is not true or false")
        return value

    def json_schema(self) -> dict[str, Any]:
        return {"type": "boolean"}


class Choice(Scalar):
    tag = "enum"
    noun = "one word"

    def parse(self, text: str) -> Any:
        choices = {str(choice).lower(): choice for choice in self.args}
        if text.lower() not in choices:
            raise BadValueError(
                f"{for_message(text)} is not one of the choices", did_you_mean(text, map(str, self.args))
            )
        return choices[text.lower()]

    def json_schema(self) -> dict[str, Any]:
        return {"enum": list(self.args)}


class KubernetesVersion(Scalar):
    tag = "version"
    noun = "a version"

    def parse(self, text: str) -> str:
        try:
            return str(Version.parse(text.strip()))
        except ValueError:
            if short := re.fullmatch(r"[vV]?([0-9]+\.[0-9]+)", text):
                raise BadValueError(
                    f"{text} has no patch number", f"Write all three parts, as in v{short[1]}.0."
                ) from None
            raise BadValueError(
                f"{for_message(text)} is not a version", f"For example, write: {DEFAULT_KUBERNETES}"
            ) from None

    def json_schema(self) -> dict[str, Any]:
        return {"type": "string", "pattern": r"^v?[0-9]+\.[0-9]+\.[0-9]+$"}


class Cidr(Scalar):
    tag = "cidr"
    noun = "an address range"

    def parse(self, text: str) -> str:
        if not re.fullmatch(r"[0-9a-fA-F:.]+/[0-9]+", text):
            raise BadValueError(f"{for_message(text)} is not an address range", "For example, write: 192.168.0.0/16")
        try:
            written = ipaddress.ip_interface(text)
        except ValueError:
            raise BadValueError(f"{text} is not an address range", "For example, write: 192.168.0.0/16") from None
        if written.ip != written.network.network_address:
            raise BadValueError(f"{text} is not the start of its range", f"Did you mean {written.network}?")
        return str(written.network)

    def json_schema(self) -> dict[str, Any]:
        return {"type": "string", "pattern": "^[0-9a-fA-F:.]+/[0-9]+$"}


class Flags(yamale.Map):  # type: ignore[misc]
    """Command-line flags by name. A list stands for its items joined by commas."""

    tag = "flags"


class Values(yamale.Map):  # type: ignore[misc]
    """Any map, read as Helm and Kubernetes would read it."""

    tag = "values"


class Section(yamale.Include):  # type: ignore[misc]
    """An include that may be left out, and then has its defaults."""

    tag = "section"


_SCALARS = (Text, Name, Integer, Number, Boolean, Choice, KubernetesVersion, Cidr)
_COLLECTIONS = (Flags, Values, Section, yamale.Include, yamale.Map, yamale.List, yamale.Any)
VALIDATORS = {validator.tag: validator for validator in (*_SCALARS, *_COLLECTIONS)}


def alternatives(validator: Any) -> list[Any]:
    """Return the validators of which a value must pass at least one."""
    if isinstance(validator, yamale.Any):
        return [option for part in validator.validators for option in alternatives(part)]
    return [validator]


def takes_list(validator: Any) -> bool:
    return any(isinstance(option, yamale.List) for option in alternatives(validator))


def for_message(text: str) -> str:
    """Return `text` for a one-line message: bare if it is a plain word, or else quoted and cut short."""
    return text if re.fullmatch(r"[!-~]{1,60}", text) else repr(text if len(text) <= 60 else f"{text[:57]}...")
