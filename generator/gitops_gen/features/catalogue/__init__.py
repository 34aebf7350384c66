"""The catalogue: well-known add-ons, each a folder of data in blueprints/catalogue/.

spec/addons.py decides when an add-on's name means an entry of the catalogue.
"""

from gitops_gen.features.catalogue import addresses, identity, plan, rules
from gitops_gen.features.feature import Feature

FEATURE = Feature(rules=(*rules.RULES, *identity.RULES), checks=addresses.RULES, plan_rules=plan.RULES)
