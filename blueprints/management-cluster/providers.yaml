# By clusterctl's name: the variables without which the operator cannot install a provider, and what else it needs.
aws:
  variables: [AWS_B64ENCODED_CREDENTIALS]
docker:
  featureGates: {ClusterTopology: true}
gcp:
  variables: [GCP_B64ENCODED_CREDENTIALS]
