"""Trying a row of `support/updates.py` on an API server, and asking `plan`'s rules about it."""

import itertools
import json

from gitops_gen.review.rig import ApiError
from gitops_gen.support.kube import updates
from gitops_gen.support.kube.objects import with_metadata
from support.updates import DEPENDS, ROWS, STORAGE_CLASSES

CLASSES = updates.storage_classes(STORAGE_CLASSES)
NUMBERS, ADDRESSES, PORTS = itertools.count(), itertools.count(2), itertools.count(30_000)


def start_server(rig):
    client = rig.api_server()
    for storage_class in STORAGE_CLASSES:
        client.apply(storage_class)
    return client


def named(*bodies):
    """The bodies with a name, an address and ports that no other test has."""
    text, name = json.dumps(bodies), f"n{next(NUMBERS)}"
    for word, source in (("ADDRESS", ADDRESSES), ('"OTHERPORT"', PORTS), ('"PORT"', PORTS)):
        text = text.replace(word, str(next(source))) if word in text else text
    bodies = json.loads(text.replace("NAME", name))
    return [with_metadata(body, name=body["metadata"].get("name", name), namespace="default") for body in bodies]


def both_ways():
    """Each row's name, old body and new body, and then the same for the way back."""
    for row in ROWS:
        yield row.name, *named(row.old, row.new)
        yield f"{row.name}, back", *named(row.new, row.old)


def predicted(old, new, is_replaced=False, minor=34):
    found = updates.refusals(old, new, CLASSES, is_replaced=is_replaced, minor=minor)
    return DEPENDS if found and all(refusal.check for refusal in found) else bool(found)


def complaint(write, body):
    try:
        write(body, dry_run=True)
    except ApiError as error:
        assert error.status in (403, 422), error
        return str(error)
    return ""


def store(server, body):
    if body["kind"] == "CustomResourceDefinition":
        server.install([body])
    else:
        server.apply(body)
    bind_if_a_claim(server, body)


def bind_if_a_claim(server, body):
    if body["kind"] == "PersistentVolumeClaim":
        status = {"phase": "Bound", "capacity": body["spec"]["resources"]["requests"]}
        server.merge(body, {"status": status}, "/status")
