"""One package for each feature, with its rules, checks and plan rules. Its templates are in blueprints/features/."""

from gitops_gen.features import api_server, catalogue, cells, etcd_data, management, node_setup, static_pods, telemetry

FEATURES = (
    telemetry.FEATURE,
    cells.FEATURE,
    static_pods.FEATURE,
    api_server.FEATURE,
    etcd_data.FEATURE,
    node_setup.FEATURE,
    catalogue.FEATURE,
    management.FEATURE,
)
