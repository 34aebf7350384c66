"""Checks of users' PromQL. One bad query stops Prometheus loading its rules, or the adapter listing any metric."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from gitops_gen.spec.schema.validators import BadValueError

_KEEP_EVERY_LABEL = ("topk", "bottomk")
_EXPERIMENTAL_AGGREGATIONS = ("limitk", "limit_ratio")
_DROP_EVERY_LABEL = ("absent", "absent_over_time", "scalar", "vector")


def check_syntax(query: str) -> None:
    _parse(query)


def check_per_node(query: str, node: str) -> None:
    """Raise BadValueError unless `query` is one expression with a current value for each value of the label `node`."""
    expression = _parse(query)
    if not _is_vector(expression):
        raise BadValueError("this query does not give one current value per series", "For a counter, set rate: 2m")
    for part in _parts(expression):
        if name := _experimental_name(part):
            raise BadValueError(f"{name} is experimental, and Prometheus refuses it by default")
        if _kind(part) == "VectorSelector" and part.matchers.or_matchers:
            raise BadValueError("Prometheus has no `or` between label matchers", "Write two selectors.")
    if not _keeps(expression, node):
        hint = f"Leave the aggregation to the key aggregate, or group by ({node})."
        raise BadValueError(f"this query drops the label {node}, which names the node", hint)


def is_selector(query: str) -> bool:
    """Return whether `query` is a selector, which a range such as `[2m]` can follow."""
    return _kind(_parse(query)) == "VectorSelector" and query.endswith("}")


@functools.cache
def _parse(query: str) -> Any:
    import promql_parser

    try:
        return promql_parser.parse(query)
    except ValueError as error:
        raise BadValueError(f"this query is not valid PromQL: {error}") from None


def _kind(expression: Any) -> str:
    return type(expression).__name__


def _children(expression: Any) -> list[Any]:
    single = (getattr(expression, field, None) for field in ("expr", "lhs", "rhs", "vector_selector"))
    return [*(child for child in single if child is not None), *getattr(expression, "args", [])]


def _parts(expression: Any) -> Iterator[Any]:
    yield expression
    for child in _children(expression):
        yield from _parts(child)


def _is_vector(expression: Any) -> bool:
    if _kind(expression) == "Call":
        return str(expression.func.return_type).endswith("Vector")
    if _kind(expression) in ("BinaryExpr", "ParenExpr", "UnaryExpr"):
        return any(map(_is_vector, _children(expression)))
    return _kind(expression) in ("VectorSelector", "AggregateExpr")


def _experimental_name(expression: Any) -> str:
    if _kind(expression) == "Call" and expression.func.experimental:
        return str(expression.func.name)
    if _kind(expression) == "AggregateExpr" and str(expression.op) in _EXPERIMENTAL_AGGREGATIONS:
        return str(expression.op)
    return ""


def _keeps(expression: Any, node: str) -> bool:
    """Return whether a result may have the label `node`. The answer is False only if certainly no result has it."""
    kind = _kind(expression)
    if kind == "VectorSelector":
        return True
    if kind == "Call" and expression.func.name in _DROP_EVERY_LABEL:
        return False
    if kind == "Call" and expression.func.name in ("label_replace", "label_join"):
        return getattr(expression.args[1], "val", node) == node or _keeps(expression.args[0], node)
    if kind == "AggregateExpr" and str(expression.op) not in _KEEP_EVERY_LABEL:
        grouping = expression.modifier
        if not grouping or (node in grouping.labels) != str(grouping.type).endswith("By"):
            return False
    return any(_keeps(child, node) for child in _children(expression))
