"""Well-known add-ons, as folders of data in blueprints/catalogue/. spec/addons.py says when a name means one."""

from gitops_gen.features.catalogue import addresses, identity, plan, rules
from gitops_gen.features.feature import Feature

FEATURE = Feature(rules=(*rules.RULES, *identity.RULES), checks=addresses.RULES, plan_rules=plan.RULES)
