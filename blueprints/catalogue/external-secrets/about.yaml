description: Secrets copied from a vault or from a cloud's secret store.
whenRemoved: No Secret is refreshed, and deleting its CRDs deletes the Secrets that it made.
