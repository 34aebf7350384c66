"""docs/reference/configuration.md is derived from the schema, from its marker on. `--update-golden` rewrites it."""

from yamale import validators as yamale

from gitops_gen.blueprint import Blueprint
from gitops_gen.spec.schema import load_schema
from gitops_gen.spec.schema.read import is_required
from gitops_gen.spec.schema.validators import Choice, Flags, Scalar, Values
from support.manual import check_derived
from support.repo import PROJECT

PAGE, MARKER = (
    PROJECT / "docs/reference/configuration.md",
    "<!-- The rest is derived from the schema by tests/test_reference.py. -->\n",
)
PER_PROVIDER = ("provider", "machine")
SHARED = ("name", "spec", "tags", "loadBalancer", "images", "dataDisks", "addressPool")


def title_of(include):
    return include.removeprefix("gitops-gen.")


def type_of(validator, anchors):
    if isinstance(validator, Choice):
        return ", ".join(f"`{choice}`" for choice in validator.args)
    if isinstance(validator, Scalar):
        return validator.noun.removeprefix("an ").removeprefix("a ")
    if isinstance(validator, yamale.Include):
        anchors.append(validator.include_name)
        return f"[{title_of(validator.include_name)}](#{title_of(validator.include_name).lower()})"
    if isinstance(validator, Flags | Values):
        return "map"
    each = " or ".join(type_of(option, anchors) for option in validator.validators)
    return {yamale.List: f"list of {each}", yamale.Map: f"map of {each}"}.get(type(validator), each)


def table(fields, anchors, prefix=""):
    rows = []
    for key, validator in fields.items():
        assert validator.kwargs.get("description"), f"{key} has no description"
        default = validator.kwargs.get("default")
        shown = (
            "required"
            if is_required(validator)
            else ""
            if default is None
            else f"`{str(default).lower() if isinstance(default, bool) else default}`"
        )
        rows.append(
            f"| `{prefix}{key}` | {type_of(validator, anchors)} | {shown} | {validator.kwargs['description']} |\n"
        )
    return "".join(rows)


def sections(schema, pending, done):
    while pending:
        if (name := pending.pop(0)) not in done:
            done.add(name)
            below = []
            rows = table(schema[name], below)
            yield f"\n### {title_of(name)}\n\n" + (
                HEAD + rows
                if rows
                else "Only [your own blueprint](customising.md#your-own-blueprint) defines keys here.\n"
            )
            pending[:0] = below


HEAD = "| key | type | default | meaning |\n|---|---|---|---|\n"


def reference():
    blueprint = Blueprint.bundled()
    schemas = {name: load_schema(blueprint, name) for name in blueprint.subfolders("providers")}
    shared = {
        name: {key: value for key, value in schemas["docker"][name].items() if key in SHARED} for name in PER_PROVIDER
    }
    common, done = schemas["docker"] | shared, set()
    common["node"] = {key: value for key, value in common["node"].items() if key not in common["nodeDefaults"]}
    parts = ["\n## Keys\n", *sections(common, ["cluster"], done), "\n## Keys of each provider\n"]
    for provider, schema in schemas.items():
        below = []
        rows = (
            table({k: v for k, v in schema[name].items() if k not in shared[name]}, below, f"{name}.")
            for name in PER_PROVIDER
        )
        parts += [f"\n### {provider}\n\n{HEAD}{''.join(rows)}", *sections(schema, below, done)]
    return "".join(parts).replace("### node\n\n", "### node\n\nEvery key of [nodeDefaults](#nodedefaults), and:\n\n")


def test_the_page_matches_the_schema(request):
    check_derived(request, PAGE, MARKER, reference())
