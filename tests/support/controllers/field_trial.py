"""Many small clusters of one provider, each of which goes through the values of one field.

Each has the example's cluster template, control-plane machine template and the class's patches for those two. It has no
pool, and its control plane is an object with no controller, so that a step costs little more than the topology
controller's work. A step moves the Cluster to another class, as its new generation shows when the verdict is in.
"""

import contextlib
import functools
import hashlib
import itertools
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from gitops_gen.review.rig import ApiError
from gitops_gen.support.kube.objects import dig, maps_at
from support.controllers.server import condition, name_of
from support.objects import any_fields
from support.verdicts import REFUSED, ROLLS, SAME, STALLS, UNREACHABLE, UPDATES, Field, templates_in

AT_ONCE = 16  # the controllers look at an object once a second
PLANE = {"apiVersion": "controlplane.cluster.x-k8s.io/v1beta2", "kind": "BareControlPlaneTemplate", "name": "bare"}
SIGNS_OF_REFUSAL = ("denied the request", "is invalid", "Invalid value", "failed to apply patches")


def digest(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


class Bench:
    def __init__(self, management, repo):
        self.templates, self.namespace = templates_in(repo), repo.machines.name
        self.cluster, self.cluster_class = repo.one("Cluster"), repo.one("ClusterClass")
        self.reasons = {}  # for whoever reads a failure: the server's own words, by field
        self._management, self._local, self._numbers = management, threading.local(), itertools.count()
        self._refusals, self._classes, self._spare, self._as_new = {}, set(), {}, {}
        group, version = PLANE["apiVersion"].split("/")
        management.install(
            any_fields(group, kind, version) for kind in (PLANE["kind"], PLANE["kind"].removesuffix("Template"))
        )
        management.put("Namespace", "", self.namespace)
        management.put(PLANE["kind"], self.namespace, PLANE["name"], spec={"template": {"spec": {}}})
        for template in self.templates.values():
            management.client.apply(template)

    @property
    def server(self):
        if not hasattr(self._local, "server"):
            self._local.server = self._management.for_another_thread()
        return self._local.server

    def admissible(self, proposals):
        """The fields without an absence that is never admitted, and before each the step from the example to it."""
        with ThreadPoolExecutor(2) as pool:
            fields = list(pool.map(self._without_refused_absence, proposals))
        found = {}
        for field in fields:
            template = self.templates[field.of]
            specs = field.specs(template)
            if field.path and template["spec"] not in specs and not self.refusal(field.of, specs[0]):
                first = field.given | ({} if field.values[0] is None else {field.path: field.values[0]})
                found.setdefault(digest([field.of, template["spec"], specs[0]]), Field(field.of, "", [None, first], {}))
            if field.path or len(specs) > 1:
                found[digest([field.of, field.path, specs])] = field
        return list(found.values())

    def _without_refused_absence(self, field):
        refusals = [self.refusal(field.of, spec) for spec in field.specs(self.templates[field.of])]
        is_absence = field.values[0] is None and len(field.values) > 2 if field.path else field.values[0] is not None
        field = field._replace(values=field.values[1:]) if is_absence and refusals.pop(0) else field
        if reason := next(filter(None, refusals), ""):
            self.reasons[field.of, field.path or json.dumps(field.values)] = reason
        return field

    def refusal(self, of, spec):
        """Why a new template, or the object that is made from it, would not be admitted."""
        if (key := digest([of, spec])) not in self._refusals:
            template = self._template(of, spec, "new")
            try:
                stored = self.server.client.create(template, dry_run=True)["spec"]["template"]["spec"]
                made = template | {"kind": template["kind"].removesuffix("Template"), "spec": stored}
                owner = {"labels": {"cluster.x-k8s.io/cluster-name": self._owner}} if of == "machine" else {}
                self.server.client.create(made | {"metadata": made["metadata"] | owner}, dry_run=True)
                self._refusals[key] = ""
            except ApiError as error:
                if "failed calling webhook" in str(error) or error.status in (429, 503, 504):
                    raise
                self._refusals[key] = str(error)
        return self._refusals[key]

    @functools.cached_property
    def _owner(self):
        """The name of a cluster for new machines. Azure's webhook looks up its subscription."""
        return name_of(self._create(Field("cluster", "", [], {}), self.templates["cluster"]["spec"]))

    def judge(self, fields):
        with ThreadPoolExecutor(AT_ONCE) as pool:
            return list(pool.map(self._judge, fields))

    def _judge(self, field):
        """All steps forth, and then all steps back. After a stall, a new cluster starts with the value that stalled."""
        specs = field.specs(self.templates[field.of])
        forth = list(itertools.pairwise(range(len(specs))))
        clusters, verdicts = {}, {}
        for old, new in [*forth, *(pair[::-1] for pair in reversed(forth))]:
            if self.refusal(field.of, specs[old]):
                verdicts[old, new] = UNREACHABLE
            elif self.refusal(field.of, specs[new]):
                verdicts[old, new] = REFUSED
            elif not (cluster := clusters.pop(old, None) or self._take(field, specs[old])):
                verdicts[old, new] = UNREACHABLE
            else:
                verdicts[old, new] = self._step(cluster, field, specs[old], specs[new])
                clusters[old if verdicts[old, new] == STALLS else new] = cluster
        for index, cluster in clusters.items():
            if self._as_new[name_of(cluster)] == self._history(cluster, field.of, specs[index]):
                self._spare.setdefault(digest([field.of, specs[index]]), []).append(cluster)
        return field._replace(verdicts=[f"{verdicts[old, new]} {verdicts[new, old]}" for old, new in forth])

    def _take(self, field, spec):
        """A new cluster costs as much as several steps, so one that is again just as it was made serves as new."""
        with contextlib.suppress(IndexError):
            return self._spare.get(digest([field.of, spec]), []).pop()
        if cluster := self._create(field, spec):
            self._as_new[name_of(cluster)] = self._history(cluster, field.of, spec)
        return cluster

    def _history(self, cluster, of, spec):
        """All that can sway a later verdict. A machine template keeps nothing, as each change makes a new one."""
        if of == "machine":
            return spec
        obj = self.server.follow(cluster["spec"]["infrastructureRef"], self.namespace)
        owners = {one["manager"]: one["fieldsV1"].get("f:spec") for one in obj["metadata"]["managedFields"]}
        return spec, obj["spec"], {manager: fields for manager, fields in owners.items() if fields}

    def _step(self, cluster, field, old, new):
        before = self._live(cluster, field.of)
        if stall := self._move(cluster, self._class(field.of, new)):
            self.reasons[field.of, field.path or json.dumps(field.values)] = stall
            assert not (still := self._move(cluster, self._class(field.of, old))), f"a revert fails: {field}: {still}"
            return STALLS
        return SAME if self._live(cluster, field.of) == before else ROLLS if field.of == "machine" else UPDATES

    def _live(self, cluster, of):
        if of == "cluster":
            obj = self.server.follow(cluster["spec"]["infrastructureRef"], self.namespace)
            return obj["spec"], obj["metadata"]["labels"], dig(obj, "metadata", "annotations", "a")
        return self.server.follow(cluster["spec"]["controlPlaneRef"], self.namespace)["spec"]["machineTemplate"]

    def _template(self, of, spec, name):
        return self.templates[of] | {"metadata": {"name": name, "namespace": self.namespace}, "spec": spec}

    def _class(self, of, spec):
        name = f"{of}-{digest(spec)}"
        if name in self._classes:
            return name
        templates = self.templates | {of: self._template(of, spec, name)}
        cluster, machine = (
            {"templateRef": {"apiVersion": one["apiVersion"], "kind": one["kind"], "name": name_of(one)}}
            for one in templates.values()
        )
        whole = self.cluster_class["spec"]
        patches = [
            patch | {"definitions": definitions}
            for patch in maps_at(whole, "patches")
            if (definitions := list(filter(None, map(_for_the_provider, patch["definitions"]))))
        ]
        parts = {
            "infrastructure": whole["infrastructure"] | cluster,
            "controlPlane": {"templateRef": PLANE, "machineInfrastructure": machine},
            "variables": whole.get("variables"),
            "patches": patches,
        }
        metadata = {"name": name, "namespace": self.namespace}
        spec = {key: part for key, part in parts.items() if part}
        for obj in (templates[of], self.cluster_class | {"metadata": metadata, "spec": spec}):
            try:
                self.server.client.create(obj)
            except ApiError as error:
                if error.status != 409:  # another thread has made it
                    raise
        self._classes.add(name)
        return name

    def _create(self, field, spec):
        whole = self.cluster["spec"]
        topology = {key: part for key, part in whole["topology"].items() if key in ("version", "variables")}
        topology["classRef"] = {"name": self._class(field.of, spec)}
        if variables := dig(whole, "topology", "controlPlane", "variables"):
            topology["controlPlane"] = {"variables": variables}
        metadata = {"name": f"trial-{next(self._numbers)}", "namespace": self.namespace}
        cluster = self.cluster | {"metadata": metadata, "spec": whole | {"topology": topology}}
        cluster, stall = self._verdict(self.server.client.create(cluster))
        if stall:  # a patch of the class fails, or a webhook that checks only updates refuses the first comparison
            assert "dry-run failed" in stall or "apply patches" in stall, f"a new cluster stalls: {field}: {stall}"
            return None
        if cluster["spec"]["infrastructureRef"]["kind"] == "AzureCluster":
            self._own_the_network(cluster)
        return cluster

    def _own_the_network(self, cluster):
        """Azure's controller tags the network that it makes, and the webhook guards only the subnets of such a one."""
        tags = {f"sigs.k8s.io_cluster-api-provider-azure_cluster_{name_of(cluster)}": "owned"}
        obj = self.server.follow(cluster["spec"]["infrastructureRef"], self.namespace)
        self.server.merge(obj, spec={"networkSpec": {"vnet": {"tags": tags}}})

    def _move(self, cluster, cluster_class):
        change = {"topology": {"classRef": {"name": cluster_class}}}
        for _ in range(5):
            with contextlib.suppress(ApiError):  # the webhook waits only briefly for a new class
                self.server.merge(cluster, spec=change)
                break
        else:
            self.server.merge(cluster, spec=change)
        return self._verdict(cluster)[1]

    def _verdict(self, cluster, seconds=120):
        """The Cluster once the topology controller has acted on it as it is now, and the refusal if there was one."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(0.7)
            cluster = self.server.live(cluster)
            topology = condition(cluster, "TopologyReconciled")
            if topology.get("status") == "True" and "controlPlaneRef" in cluster["spec"]:
                return cluster, ""
            if any(sign in topology.get("message", "") for sign in SIGNS_OF_REFUSAL):
                return cluster, topology["message"]
        raise AssertionError(f"no verdict on {name_of(cluster)}: {topology}")


def _for_the_provider(definition):
    """A patch's definition without its pools, if it is for the provider's cluster or the control plane's machines."""
    selector = definition["selector"]
    places = {key: True for key in ("controlPlane", "infrastructureCluster") if selector["matchResources"].get(key)}
    is_kept = places and not selector["kind"].startswith("Kubeadm")
    return definition | {"selector": selector | {"matchResources": places}} if is_kept else None
