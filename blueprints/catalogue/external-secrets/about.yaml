description: Secrets copied from a vault or from a cloud's secret store.
whenRemoved: The copied Secrets are no longer refreshed, and deleting the add-on's CRDs deletes those Secrets.
