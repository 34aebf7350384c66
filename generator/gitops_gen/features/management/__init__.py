"""A management cluster: Cluster API and its providers, as objects of the Cluster API operator."""

from gitops_gen.features.feature import Feature
from gitops_gen.features.management import plan, providers

FEATURE = Feature(key_rules=providers.KEY_RULES, context=providers.template_names, plan_rules=plan.RULES)
