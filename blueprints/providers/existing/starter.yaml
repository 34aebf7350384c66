# After an edit, `gitops-gen plan` says what it would do, and `gitops-gen render` writes it.
apiVersion: gitops-gen/v1
kind: ClusterConfig
name: demo
kubernetesVersion: v1.36.1  # the version that the cluster runs

provider:
  name: existing

# The engine clones this repository from repoURL, such as https://git.example.com/platform/demo.git.
gitops:
  engine: argocd  # or flux, or none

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
