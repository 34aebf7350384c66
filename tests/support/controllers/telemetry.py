"""Real Prometheus, prometheus-adapter, TAS and kube-scheduler, as a repository's output would run them."""

from support import network
from support.controllers.binaries import controller
from support.programs import program
from support.scheduling import LiveCluster, tas_pod
from support.stand_ins import Exporter

HEAT = "telemetry.aware.scheduling.cool/heat"


class Stack:
    """Nodes with what each reports, and everything between their exporters and the scheduler."""

    def __init__(self, rig, repo, reports, cluster_type=LiveCluster):
        tas, adapter = controller("tas"), controller("prometheus-adapter")
        self.rig, self.cluster, self.exporters = rig, cluster_type(rig, repo, aggregation=True), {}
        self.cluster.apply("prometheus", "prometheus-adapter", "tas", "tas-policies", "cells")
        for number, (name, text) in enumerate(reports.items(), 1):
            address = network.add_address(f"10.0.0.{number}")
            self.cluster.add_node(name, {"cell.node.cluster.x-k8s.io/general": "true"}, address=address)
            self.exporters[name] = Exporter(address, text)
        for service in ("prometheus", "prometheus-adapter", "tas-service"):
            self.cluster.route(service)
        self.scheduler = self.cluster.start_scheduler()
        # TAS first, as an engine that keeps no order might start it: it must find the adapter later.
        self.tas = self.cluster.start_addon("tas", tas)
        self.adapter = self.cluster.start_addon("prometheus-adapter", adapter)
        self.cluster.start_addon("prometheus", program("prometheus"))

    def values(self, metric):
        answer = self.cluster.api.request("GET", f"/apis/custom.metrics.k8s.io/v1beta2/nodes/*/{metric}")
        return {item["describedObject"]["name"]: item["value"] for item in answer["items"]}

    def pods_go_to(self, outcome, make=lambda: tas_pod("cool")):
        """Five in a row, which chance would give once in 243 tries."""
        self.rig.wait_for(outcome, lambda: all(self.cluster.place(make()).startswith(outcome) for _ in range(5)), 60)

    def labels_become(self, node, wanted):
        def found():
            return {key: value for key, value in self.cluster.labels_of(node).items() if key in ("cool", HEAT)}

        self.rig.wait_for(f"the labels {wanted}", lambda: found() == wanted, 60)

    def restart_tas(self):
        self.rig.stop(self.tas)
        self.tas = self.cluster.start_addon("tas", controller("tas"))
