"""The sandboxed Jinja environments, and their errors."""

from __future__ import annotations

import contextlib
import hashlib
import json
import operator
import re
import traceback
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from gitops_gen.blueprint import quoting, tokens
from gitops_gen.blueprint.bytecode import CompiledTemplates
from gitops_gen.errors import GitopsGenError, InputError, Location, Problem
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.merge import merge_values, without_nulls
from gitops_gen.support.kube.names import shorten, slug
from gitops_gen.support.kube.objects import dig

BUNDLED = "<blueprints>/"  # the prefix of a bundled file's name in messages
# These nodes capture output, which at that point holds tokens in place of values.
_CAPTURING = (nodes.Macro, nodes.CallBlock, nodes.FilterBlock, nodes.AssignBlock, nodes.Block)
_CALLED = "()"  # appended to the name of a map's method where a template calls the method


@jinja2.pass_context
def _mirror(context: Any, image: str) -> str:
    prefix = context["config"]["images"]["mirror"]
    return f"{prefix.rstrip('/')}/{image}" if prefix else image


@jinja2.pass_context
def _or_stop(context: Any, command: str, first_ending: str = "") -> str:
    """Return `command`, made to stop the bootstrap if it fails.

    In edition 1 the command only gets `first_ending`, because any changed byte would replace the machines.
    """
    return command + first_ending if context["config"]["edition"] == 1 else quoting.or_stop(command)


_FILTERS: dict[str, Callable[..., Any]] = {
    "args": lambda flags: [{"name": name, "value": value} for name, value in sorted(flags.items())],
    "b64": quoting.b64,
    "dig": dig,
    "fit": shorten,
    "json": lambda data: json.dumps(data, sort_keys=True, ensure_ascii=False),
    "literal": quoting.string_literal,
    "literal_content": quoting.literal_content,
    "markdown": quoting.markdown,
    "merge": merge_values,
    "mirror": _mirror,
    "or_stop": _or_stop,
    "sha256": lambda text: hashlib.sha256(text.encode()).hexdigest(),
    "shell": quoting.shell,
    "slug": slug,
    "without_nulls": without_nulls,
    "yaml": yamlio.dump,
}


class TextEnvironment(ImmutableSandboxedEnvironment):
    """The environment that renders plain text, such as Markdown or a script."""

    def __init__(self, loader: jinja2.BaseLoader, **options: Any) -> None:
        super().__init__(
            loader=loader,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            bytecode_cache=CompiledTemplates(),
            **options,
        )
        self.filters.update(_FILTERS)
        self.tests["matching"] = lambda text, pattern: re.fullmatch(pattern, text) is not None
        self.tests["containing"] = operator.contains
        del self.filters["random"], self.globals["lipsum"]  # output must be repeatable
        self._verdicts: dict[tuple[type, str], bool] = {}

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Return the globals as a plain dict, because each render copies them and Jinja's ChainMap is slow to copy.

        No global is missed, since all are set before a template loads.
        """
        return {**self.globals, **(d or {})}

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Return the sandbox's verdict, cached by type and name.

        Its many checks are slow, and depend on nothing else.
        """
        if (key := (type(obj), attr)) not in self._verdicts:
            self._verdicts[key] = super().is_safe_attribute(obj, attr, value)
        return self._verdicts[key]

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Look up a map's keys before its methods: `addon.values` is the key, and `addon.values()` is the method."""
        if attribute.endswith(_CALLED):
            return super().getattr(obj, attribute.removesuffix(_CALLED))
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def compile(
        self, source: Any, name: str | None = None, filename: str | None = None, *args: Any, **options: Any
    ) -> Any:
        tree = self.parse(source, name, filename) if isinstance(source, str) else source
        for call in tree.find_all(nodes.Call):
            if isinstance(call.node, nodes.Getattr) and hasattr(dict, call.node.attr):
                call.node.attr += _CALLED
        return super().compile(tree, name, filename, *args, **options)


class YamlEnvironment(TextEnvironment):
    """The environment that renders YAML, and prints a token in place of each expression."""

    def __init__(self, loader: jinja2.BaseLoader) -> None:
        super().__init__(loader, finalize=tokens.to_token, extensions=[tokens.LineMarks])

    def compile(
        self, source: Any, name: str | None = None, filename: str | None = None, *args: Any, **options: Any
    ) -> Any:
        tree = self.parse(source, name, filename)
        for node in tree.find_all(_CAPTURING):
            message = (
                "a YAML template cannot use macros or blocks that capture output, because their output cannot be "
                "escaped; use include or document() instead"
            )
            raise jinja2.TemplateSyntaxError(message, node.lineno, name, filename)
        return super().compile(tree, name, filename, *args, **options)


@contextlib.contextmanager
def located_errors(name: str) -> Iterator[None]:
    """Raise any failure in the template `name` as an InputError at the template's line."""
    paths.check_utf8(name)
    try:
        yield
    except GitopsGenError:
        raise
    except jinja2.TemplateSyntaxError as error:
        at = Location(error.filename or name, error.lineno)
        raise InputError(Problem(error.message or "this template is not valid Jinja", at)) from None
    except jinja2.TemplateNotFound as error:
        raise InputError(Problem(f"the blueprint has no file {error.name}", _place(error, name))) from None
    except OSError:
        raise
    except Exception as error:  # an expression can raise anything
        raise InputError(Problem(str(error), _place(error, name))) from None


def _place(error: Exception, name: str) -> Location:
    """Return the innermost template line of the error.

    Jinja puts each template line into the traceback, under the name that the loader gave.
    """
    frames = (Location(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__))
    places = [at for at in frames if not at.file.startswith(("/", "<")) or at.file.startswith(BUNDLED)]
    return places[-1] if places else Location(name)
