# After an edit, `gitops-gen plan` says what it would do, and `gitops-gen render` writes it.
apiVersion: gitops-gen/v1
kind: ClusterConfig
name: demo
kubernetesVersion: v1.36.1

provider:
  name: docker

# The engine is argocd, flux or none. Argo CD and Flux clone this repository from the address in repoURL.
gitops:
  engine: argocd

nodes:
  - role: control-plane
    replicas: 1
  - name: general
    role: worker
    replicas: 3

# Pods that ask for the policy `healthy` avoid any node whose health_metric is above 0.
telemetry:
  metrics:
    health_metric:
      query: node_health_metric
      default: 0
  policies:
    healthy:
      namespace: default
      dontschedule:
        - health_metric > 0
      scheduleonmetric: lowest health_metric
