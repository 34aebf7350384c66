- {op: test, path: /webhooks/3/name, value: validation.gcpmachinetemplate.infrastructure.cluster.x-k8s.io}
- op: add
  path: /webhooks/3/matchConditions
  value:
    - name: not-a-topology-dry-run
      expression: >-
        !(request.dryRun && has(object.metadata.annotations) &&
        "topology.cluster.x-k8s.io/dry-run" in object.metadata.annotations)
