"""The setup of a machine before kubeadm runs: the kubelet, users, trusted CAs, mirrors, the proxy and disks."""

from gitops_gen.features.feature import Feature
from gitops_gen.features.node_setup import disks, kubelet, logins, plan, pulls

FEATURE = Feature(
    key_rules=(*kubelet.KEY_RULES, *logins.RULES, *pulls.RULES, *disks.RULES),
    context=lambda config: kubelet.template_names(config) | pulls.template_names(config),
    rules=kubelet.RULES,
    plan_rules=plan.RULES,
)
