"""spec/keys.py is derived from the schema, so that each key is declared once. `--update-golden` rewrites it."""

import subprocess
import sys

from yamale import validators as yamale

from gitops_gen.blueprint import Blueprint
from gitops_gen.spec.defaults import FILLED
from gitops_gen.spec.formats import formats
from gitops_gen.spec.schema import load_schema
from gitops_gen.spec.schema.read import UNTYPED, is_required
from gitops_gen.spec.schema.validators import Boolean, Choice, Flags, Integer, Number, Scalar, Section, Values
from support.repo import PROJECT

MODULE = PROJECT / "generator" / "gitops_gen" / "spec" / "keys.py"
HEAD = '''"""The type of each key of cluster.yaml and provider.yaml. tests/test_keys.py derives this file from the schemas."""

# ruff: noqa: UP013
from typing import Any, Literal, TypedDict

'''
ROOTS = {"cluster": "Keys", "facts": "ProviderFacts"}
SCALARS = {Boolean: "bool", Integer: "int", Number: "float"}


def name_of(include):
    include = include.removeprefix("gitops-gen.")
    return ROOTS.get(include) or f"{include[0].upper()}{include[1:]}Keys"


def type_of(validator, schema, written):
    """`written` gains the definition of each include that the type names."""
    if isinstance(validator, Choice):
        return f"Literal[{', '.join(map(repr, validator.args))}]"
    if isinstance(validator, Scalar):
        return SCALARS.get(type(validator), "str")
    if isinstance(validator, yamale.Include):
        return define(validator.include_name, schema, written)
    if isinstance(validator, Flags | Values):
        return "dict[str, str]" if isinstance(validator, Flags) else "dict[str, Any]"
    each = " | ".join(dict.fromkeys(type_of(option, schema, written) for option in validator.validators)) or "Any"
    return {yamale.List: f"list[{each}]", yamale.Map: f"dict[str, {each}]"}.get(type(validator), each)


def define(include, schema, written):
    if include in UNTYPED:
        return "dict[str, Any]"
    fields = []
    for key, validator in schema[include].items():
        is_always_there = (
            is_required(validator)
            or "default" in validator.kwargs
            or isinstance(validator, Section | yamale.List | yamale.Map)
            or key in FILLED.get(include, ())
        )
        fields.append(f"{key!r}: {type_of(validator, schema, written)}{'' if is_always_there else ' | None'}")
    written[include] = f"{name_of(include)} = TypedDict({name_of(include)!r}, {{{', '.join(fields)}}})\n"
    return name_of(include)


def test_the_types_follow_the_schema(request):
    written = {}
    define("cluster", load_schema(Blueprint.bundled(), "docker"), written)
    define("facts", formats(), written)
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(MODULE)]
    text = subprocess.run(
        command, input=HEAD + "".join(written.values()), capture_output=True, text=True, check=True
    ).stdout
    if request.config.getoption("--update-golden"):
        MODULE.write_text(text)
    assert MODULE.read_text() == text
