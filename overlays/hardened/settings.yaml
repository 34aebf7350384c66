podSecurity:
  enforce: restricted
controlPlane:
  apiServer:
    extraArgs:
      profiling: "false"
      audit-policy-file: /etc/kubernetes/audit/policy.yaml
      audit-log-path: /var/log/kubernetes/audit/audit.log
      audit-log-maxage: 30
      audit-log-maxbackup: 10
      audit-log-maxsize: 100
  controllerManager:
    extraArgs: {profiling: "false"}
  scheduler:
    extraArgs: {profiling: "false"}
addons:
  prometheus:
    values: &closed
      networkPolicy: {enabled: true}
  prometheus-adapter:
    values: *closed
  tas:
    values: *closed
