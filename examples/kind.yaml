# A configuration of kind, for: gitops-gen new-cluster lab --from-kind examples/kind.yaml
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
networking:
  podSubnet: 10.200.0.0/16
nodes:
  - role: control-plane
    image: kindest/node:v1.34.3
    extraPortMappings:
      - {containerPort: 80, hostPort: 8080}
  - role: worker
  - role: worker
  - role: worker
    labels:
      example.com/disk: ssd
    extraMounts:
      - {hostPath: /srv/data, containerPath: /data, readOnly: true}
