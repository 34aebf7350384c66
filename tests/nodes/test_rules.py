"""What is refused in `nodes`, word for word."""

import subprocess

import pytest

from gitops_gen.errors import InputError
from gitops_gen.spec.rules.nodes_kubelet import REMOVED_FLAGS
from gitops_gen.support.kube.node_labels import is_synced, label_fault
from gitops_gen.support.programs.finder import provide, version_of
from gitops_gen.support.programs.pins import PINS
from support.settings import configure, findings, on

KUBELET = PINS["kubelet"]
SYNTAX = "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"
NO_ROOM = "warning: nodes: no node takes pods without a toleration, so some add-ons may stay Pending | Add a pool without taints"
ETCD = "{role: external-etcd, endpoints: ['https://etcd.example.com:2379']"

ENTRIES = {
    "{role: control-plane, replicas: 0}": "nodes[0].replicas: a cluster needs a control-plane node | Use 1, 3 or 5 replicas.",
    "{role: control-plane, replicas: 4}": "nodes[0].replicas: 4 control-plane nodes cannot keep etcd's quorum | Use 1, 3 or 5 replicas.",
    "{role: control-plane, autoscale: {min: 1, max: 3}}": "nodes[0].autoscale: the control plane cannot be autoscaled | Set replicas instead.",
    "{role: control-plane}, {role: control-plane}": "nodes[1].role: a cluster can have only one control-plane entry | Keep one entry, and raise its replicas.",
    "{role: control-plane}, {role: control-plane, name: b}": "nodes[1].role: a cluster can have only one control-plane entry | Keep one entry, and raise its replicas.",
    "{role: external-load-balancer}, {role: external-load-balancer, name: b}": "nodes[1].role: a cluster can have only one external-load-balancer entry | Keep one entry.",
    "{role: worker}, {role: worker}": "nodes[1].name: there is already an entry called worker | Give each entry a name of its own.",
    "{role: worker, name: control-plane}": "nodes[0].name: there is already an entry called control-plane | Give each entry a name of its own.",
    f"{{role: worker, name: {'a' * 64}}}": "nodes[0].name: the name has 64 characters, and the limit is 63",
    "{role: worker, endpoint: api.example.com}": "nodes[0].endpoint: only an external-load-balancer entry takes this key | Remove the key.",
    "{role: external-load-balancer, endpoints: ['https://a']}": "nodes[0].endpoints: only an external-etcd entry takes this key | Remove the key.",
    "{role: external-load-balancer, replicas: 2}": "nodes[0].replicas: Cluster API makes no machines for external-load-balancer | Remove the key. Set only endpoint for a load balancer that you run, or nothing for the provider's own.",
    "{role: external-load-balancer, endpoint: 'api:70000'}": "nodes[0].endpoint: the port 70000 is not between 1 and 65535 | For example, write: api.example.com:6443",
    "{role: external-load-balancer, endpoint: 10.0.0.300}": "nodes[0].endpoint: 10.0.0.300 is neither a host name nor an address | For example, write: api.example.com:6443",
    "{role: external-load-balancer, endpoint: 'https://api'}": "nodes[0].endpoint: https://api does not have the expected form | For example, write: api.example.com:6443",
    ETCD
    + ", replicas: 3}": "nodes[0].replicas: Cluster API makes no machines for external-etcd | Remove the key. Run etcd's machines yourself, and list them under endpoints.",
    "{role: external-etcd}": "nodes[0].endpoints: Cluster API does not create etcd's machines, so their endpoints must be listed | For example, write endpoints: [https://etcd-1.example.com:2379]",
    "{role: external-etcd, endpoints: ['https://a', 'https://a']}": "nodes[0].endpoints[1]: https://a is listed twice | Remove one of the two entries.",
    "{role: external-etcd, endpoints: ['https://a..b']}": "nodes[0].endpoints[0]: a..b is neither a host name nor an address",
    "{name: a, role: worker, zones: [b]}, {name: a-b, role: worker}": "nodes[1].name: a and a-b would each have a MachineDeployment called a-b | Rename the newer of the two pools.",
    "{role: worker, replicas: 0}": NO_ROOM + ", or set controlPlane.schedulable: true",
    "{role: control-plane, taints: ['a:NoSchedule']}": NO_ROOM + ".",
    ETCD + "}, {role: control-plane, replicas: 2}": None,
    "{role: external-load-balancer, endpoint: '[2001:db8::1]:443'}": None,
}

WORKER_KEYS = {
    "zones: [a, b, a], replicas: 2": "nodes[1].zones[2]: a is listed twice | Remove one of the two entries.",
    "zones: [c, a, b], replicas: 1": "warning: nodes[1].replicas: w has fewer machines than zones, and none in b, c | Use 3 replicas, or list fewer zones.",
    "zones: [a, b], replicas: 0": None,
    "machine: {image: 'node:v1.35.0'}": "warning: nodes[1].machine.image: this image seems to hold v1.35.0, and kubernetesVersion is v1.36.1 | Change the image and kubernetesVersion together.",
    "machine: {image: '10.1.20.3/ubuntu-24.04.1-v1-36-1'}": None,
    "replicas: 1, autoscale: {min: 1, max: 2}": "nodes[1].replicas: an autoscaled pool cannot set replicas | Remove either replicas or autoscale.",
    "autoscale: {min: 3, max: 2}": "nodes[1].autoscale.min: 3 is above the max of 2 | Lower min, or raise max.",
    "autoscale: {min: 0, max: 0}": "nodes[1].autoscale.max: 0 is below the minimum of 1",
    "autoscale: {min: 0, max: 2}, zones: [a, b, c]": "nodes[1].autoscale.max: a max of 2 leaves some of the 3 zones of w without a machine | Set max to at least 3, or list fewer zones.",
    "autoscale: {min: 0, max: 3}, zones: [a, b, c]": None,
    "labels: {'a b': c}": f"nodes[1].labels.a b: this is not a valid label key | Write NAME or example.com/NAME, where NAME is {SYNTAX}.",
    "labels: {a: 'b,c=d'}": f"nodes[1].labels.a: this is not a valid label value | Use {SYNTAX}.",
    "labels: {kubernetes.io/role: x}": "nodes[1].labels.kubernetes.io/role: a kubelet with this label refuses to start, and Cluster API does not copy it | Use a domain of your own, or the key node-restriction.kubernetes.io/role.",
    "labels: {kubernetes.io/hostname: x}": "nodes[1].labels.kubernetes.io/hostname: the kubelet sets this label itself | Remove the label.",
    "labels: {node-role.kubernetes.io/control-plane: ''}": "nodes[1].labels.node-role.kubernetes.io/control-plane: this label would attract the control plane's pods to workers | Remove the label.",
    "labels: {cell.node.cluster.x-k8s.io/a: 'true'}": "nodes[1].labels.cell.node.cluster.x-k8s.io/a: labels of this domain mark cells | Remove the label, and name the pool under cells.",
    "labels: {"
    + ", ".join(f"key{n:02}: {'v' * 60}" for n in range(15))
    + "}": "nodes[1].labels: these labels take 1004 characters of one kubelet flag, which has room for 960 | Move some labels under node.cluster.x-k8s.io, where they need no room in the flag.",
    "taints: [a=b]": "nodes[1].taints[0]: this taint lacks an effect, such as NoSchedule | Add an effect, as in key=value:NoSchedule or key:NoSchedule.",
    "taints: ['a=b:Noschedule']": "nodes[1].taints[0]: Noschedule is not an effect | Did you mean NoSchedule?",
    "taints: ['a=b c:NoSchedule']": f"nodes[1].taints[0]: this is not a valid taint value | Use {SYNTAX}.",
    "taints: [':NoSchedule']": f"nodes[1].taints[0]: this is not a valid taint key | Write NAME or example.com/NAME, where NAME is {SYNTAX}.",
    "taints: ['a=1:NoSchedule', 'a:NoExecute', 'a=2:NoSchedule']": "nodes[1].taints[2]: a has the effect NoSchedule twice | Remove one of the two taints.",
    "taints: ['node.kubernetes.io/not-ready:NoSchedule']": "nodes[1].taints[0]: controllers add and remove the taints of this domain | Use a domain of your own.",
    "kubeletArgs: {--node-labels: a=b}": "nodes[1].kubeletArgs.--node-labels: this flag is made from the pool's labels | Move the flag's items to the pool's labels.",
    "kubeletArgs: {register-with-taints: 'a:NoSchedule'}": "nodes[1].kubeletArgs.register-with-taints: this flag is made from the pool's taints | Move the flag's items to the pool's taints.",
    "kubeletArgs: {kubeconfig: /a}": "nodes[1].kubeletArgs.kubeconfig: kubeadm sets this flag, and the node cannot join with another value | Remove the flag.",
    "kubeletArgs: {provider-id: a}": "nodes[1].kubeletArgs.provider-id: every machine of the pool would get the same value | Remove the flag.",
    "kubeletArgs: {cloud-provider: aws}": "nodes[1].kubeletArgs.cloud-provider: the kubelet has no cloud providers built in | Remove the flag. The provider sets it where it is needed.",
    "kubeletArgs: {network-plugin: cni}": "nodes[1].kubeletArgs.network-plugin: the kubelet of 1.36 no longer has this flag | Remove the flag.",
    "kubeletArgs: {system-reserved: 'cpu=1, memory=1Gi'}": "nodes[1].kubeletArgs.system-reserved: kubeadm passes this on without quotes, so it cannot hold a space or a quote | Remove spaces and quotes from the value, and join its items with commas.",
    "kubeletArgs: {system-reserved: [cpu=1, memory=1Gi], max-pods: 200}": None,
}


@pytest.mark.parametrize("entries", ENTRIES)
def test_entries(entries):
    assert findings(f"nodes: [{entries}]") == list(filter(None, [ENTRIES[entries]]))


@pytest.mark.parametrize("keys", WORKER_KEYS, ids=lambda keys: keys[:60])
def test_keys_of_a_pool(keys):
    found = findings(f"nodes: [{{role: worker}}, {{name: w, role: worker, {keys}}}]")
    assert found == list(filter(None, [WORKER_KEYS[keys]]))


def test_all_problems_come_at_once_and_an_inherited_one_only_once():
    with pytest.raises(InputError) as caught:
        configure(
            """
            nodeDefaults:
              taints: [gpu]
            nodes:
              - role: control-plane
                replicas: 2
              - {name: a, role: worker, replica: 1}
              - {name: b, role: worker, autoscale: {min: 2, max: 1}}
        """.rstrip()
        )
    assert str(caught.value).splitlines() == [
        "cluster.yaml:5:12: nodeDefaults.taints[0]: this taint lacks an effect, such as NoSchedule",
        "  Add an effect, as in key=value:NoSchedule or key:NoSchedule.",
        "cluster.yaml:8:5: nodes[0].replicas: 2 control-plane nodes cannot keep etcd's quorum",
        "  Use 1, 3 or 5 replicas.",
        "cluster.yaml:9:29: nodes[1].replica: this key is unknown",
        "  Did you mean replicas?",
        "cluster.yaml:10:41: nodes[2].autoscale.min: 2 is above the max of 1",
        "  Lower min, or raise max.",
    ]


def test_flags_for_an_external_etcd_are_refused():
    assert findings(f"nodes: [{ETCD}}}]\ncontrolPlane: {{etcd: {{extraArgs: {{quota-backend-bytes: 1}}}}}}") == [
        "controlPlane.etcd.extraArgs: etcd is external, so these flags would have no effect | Set the flags where you run etcd."
    ]


def test_a_flag_is_refused_only_from_the_version_that_removed_it():
    text = "nodeDefaults: {kubeletArgs: {cloud-config: /a}}\nkubernetesVersion: "
    assert findings(text + "v1.33.1") == []
    assert findings(text + "v1.34.0") == [
        "nodeDefaults.kubeletArgs.cloud-config: the kubelet of 1.34 no longer has this flag | Remove the flag."
    ]


@pytest.mark.parametrize(
    ("pools", "zones", "message"),
    [
        (101, 0, "101 pools of workers, and Cluster API allows 100"),
        (41, 50, "2050 MachineDeployments, and Cluster API allows 2000"),
    ],
)
def test_limits_of_cluster_api(pools, zones, message):
    entries = ", ".join(f"{{name: p{number}, role: worker}}" for number in range(pools))
    text = f"nodeDefaults: {{zones: {[f'z{n}' for n in range(zones)]}}}\nnodes: [{entries}]\nnetwork: {{pods: 172.16.0.0/12}}"
    assert findings(text) == [f"nodes: the cluster would have {message}"]


@pytest.mark.parametrize("provider", ["gcp", "metal3"])
def test_scaling_from_zero_needs_a_size_where_the_provider_reports_none(provider):
    text = "nodes: [{role: worker, autoscale: {min: 0, max: 2}%s}]"
    assert findings(on(provider, text % "")) == [
        "nodes[0].autoscale.min: worker would start empty, and the autoscaler cannot tell how large its machines are"
        " | Set min to at least 1, or set machine.capacity, as in: {cpu: 8, memory: 32Gi}"
    ]
    assert findings(on(provider, text % ", machine: {capacity: {cpu: 2, memory: 4Gi}}")) == []


def kubelet_says(*flags):
    """It checks its flags, and then stops at the missing file."""
    done = subprocess.run(
        [provide(KUBELET), *flags, "--config=/nonexistent"], capture_output=True, text=True, timeout=60
    )
    assert done.returncode != 0
    return done.stderr


def test_the_real_kubelet_takes_the_labels_that_we_send_it_and_no_others():
    domains = [
        "",
        "example.com/",
        "kubernetes.io/",
        "k8s.io/",
        "x.k8s.io/",
        "notk8s.io/",
        "x-k8s.io/",
        "node.kubernetes.io/",
    ]
    domains += [
        "a.node.kubernetes.io/",
        "kubelet.kubernetes.io/",
        "topology.kubernetes.io/",
        "a.node-role.kubernetes.io/",
    ]
    domains += ["failure-domain.beta.kubernetes.io/", "beta.kubernetes.io/"]
    keys = [domain + name for domain in domains for name in ("zone", "instance-type", "other")]
    assert not any(map(is_synced, keys))
    refused = {key for key in keys if label_fault(key, "a")}
    said = kubelet_says("--node-labels=" + ",".join(f"{key}=a" for key in keys))
    assert set(said.partition("specified with --node-labels: [")[2].partition("]")[0].split()) == refused != set()


def test_the_real_kubelet_lacks_the_flags_that_we_call_removed():
    minor = version_of(KUBELET, provide(KUBELET)).minor
    for flag, since in REMOVED_FLAGS.items():
        assert ("unknown flag" in kubelet_says(f"--{flag}=a")) == (since <= minor), flag
