"""Who can reach the API server, what it records, and the control plane's own volumes and variables."""

from gitops_gen.features.api_server import audit, components, oidc, plan
from gitops_gen.features.feature import Feature
from gitops_gen.model.layout import DeliverableKey

FEATURE = Feature(
    key_rules=(*oidc.RULES, *audit.RULES, *components.RULES),
    context=lambda config: oidc.template_names(config) | audit.template_names(config),
    kept_empty=(DeliverableKey("workload", "gitops-gen-access"),),
    plan_rules=plan.RULES,
)
