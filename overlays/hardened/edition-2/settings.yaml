podSecurity:
  enforce: restricted
controlPlane:
  audit: {enabled: true}
  limitAnonymous: true
  apiServer:
    extraArgs:
      profiling: "false"
      enable-admission-plugins: [NodeRestriction, DenyServiceExternalIPs]
      service-account-extend-token-expiration: "false"
  controllerManager:
    extraArgs: {profiling: "false", terminated-pod-gc-threshold: 1000}
  scheduler:
    extraArgs: {profiling: "false"}
nodeDefaults:
  kubelet:
    podPidsLimit: 4096
    seccompDefault: true
    tlsCipherSuites:
      - TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
      - TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
      - TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
      - TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
      - TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256
      - TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
addons:
  prometheus:
    values: &closed
      networkPolicy: {enabled: true}
  prometheus-adapter:
    values: *closed
  tas:
    values: *closed
