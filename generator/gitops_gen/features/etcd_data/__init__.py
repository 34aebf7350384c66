"""The encryption and the snapshots of the data in etcd."""

from gitops_gen.features.etcd_data import backup, encryption
from gitops_gen.features.feature import Feature
from gitops_gen.model.layout import DeliverableKey

FEATURE = Feature(
    key_rules=(*encryption.RULES, *backup.KEY_RULES),
    context=backup.template_names,
    rules=backup.RULES,
    kept_empty=(DeliverableKey("workload", backup.ADDON),),
    plan_rules=(*encryption.PLAN_RULES, *backup.PLAN_RULES),
)
