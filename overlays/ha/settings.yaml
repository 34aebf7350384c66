# Two of each add-on that can run twice. Their charts then add a disruption budget and spread the pods.
# TAS elects no leader, so it stays at one.
addons:
  prometheus:
    values: {replicas: 2}
  prometheus-adapter:
    values: {replicas: 2}
