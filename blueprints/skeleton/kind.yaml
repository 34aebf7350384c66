{% if provider.name == 'docker' %}
# The management cluster: kind create cluster --config kind.yaml
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
name: management
nodes:
  - role: control-plane
    extraMounts:
      # The docker provider starts its machines as containers of this host.
      - hostPath: /var/run/docker.sock
        containerPath: /var/run/docker.sock
{% endif %}
