"""Quoting that keeps a user's text literal inside the languages that YAML strings carry."""

from __future__ import annotations

import base64
import json
import re
import shlex

STOP_MESSAGE = "gitops-gen: The bootstrap stops, because this command failed"
_CLOUD_INIT_SYNTAX = re.compile(r"\{[{%#]")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_{}\[\]<>()#+!|~&$@]")


def shell(value: object) -> str:
    """Return `value` quoted as one shell word."""
    return shlex.quote(str(value))


def or_stop(command: str) -> str:
    """Return `command`, made to print a message and end the script if it fails.

    cloud-init runs a machine's commands as one script, and by default continues after a failed command.
    """
    message = f"{STOP_MESSAGE}: {command}"
    return f"{command} || {{ printf '%s\\n' {shell(message)} >&2; exit 1; }}"


def string_literal(value: object) -> str:
    """Return `value` as a double-quoted string for CEL, PromQL, JSON or a Go template, which share their escapes."""
    return json.dumps(str(value), ensure_ascii=False)


def markdown(value: object) -> str:
    """Return one line of Markdown that shows `value` and does nothing else."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(str(value).split()))


def b64(value: object) -> str:
    return base64.b64encode(str(value).encode()).decode()


def cloud_init_syntax(text: str) -> str:
    """Return the first sequence in `text` that cloud-init would evaluate as Jinja, or an empty string."""
    return match[0] if (match := _CLOUD_INIT_SYNTAX.search(text)) else ""


def literal_content(text: str) -> dict[str, str]:
    """Return the `content` and `encoding` of a kubeadm file that reaches the machine exactly as `text`.

    Cluster API indents plain content into a YAML block, which cloud-init then runs through Jinja. Plain content
    can only be printable text that starts with a visible character and ends in one line break.
    """
    is_plain = re.fullmatch(r"[!-~]([ -~\n\t]*[ -~\t])?\n", text) and not cloud_init_syntax(text)
    return {"content": text} if is_plain else {"content": b64(text), "encoding": "base64"}
