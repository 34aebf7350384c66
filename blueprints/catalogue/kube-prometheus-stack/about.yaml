description: Prometheus with its operator and Alertmanager, in place of the bundled Prometheus.
whenRemoved: No alert of it is raised or sent.
