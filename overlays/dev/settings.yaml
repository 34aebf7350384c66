# Small requests and a short history, for a laptop.
addons:
  prometheus:
    values:
      retention: 6h
      resources:
        requests: {cpu: 20m, memory: 96Mi}
  node-exporter:
    values: &small
      resources:
        requests: {cpu: 10m, memory: 24Mi}
  prometheus-adapter:
    values: *small
  tas:
    values: *small
  kindnet:
    values: *small
