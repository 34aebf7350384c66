description: Prometheus with its operator and Alertmanager, in place of the bundled Prometheus.
whenRemoved: The alerts of the add-on's Prometheus are no longer raised or sent.
