# Copy the cluster's kubeconfig into the Secret by which Argo CD knows it. No value is printed.
set -eu
if [ ! -s "$SOURCE" ]; then
  echo "The kubeconfig of $CLUSTER does not exist yet."
  exit 0
fi
field() {
  kubectl config view --kubeconfig "$SOURCE" --raw --minify --output "jsonpath={$1}"
}
encoded() {
  printf %s "$1" | base64 | tr -d '\n'
}
server=$(field '.clusters[0].cluster.server')
ca=$(field '.clusters[0].cluster.certificate-authority-data')
certificate=$(field '.users[0].user.client-certificate-data')
key=$(field '.users[0].user.client-key-data')
token=$(field '.users[0].user.token')
if [ -n "$server" ] && [ -n "$ca" ] && [ -n "$certificate" ] && [ -n "$key" ]; then
  config=$(printf '{"tlsClientConfig":{"caData":"%s","certData":"%s","keyData":"%s"}}' "$ca" "$certificate" "$key")
elif [ -n "$server" ] && [ -n "$ca" ] && [ -n "$token" ]; then
  config=$(printf '{"bearerToken":"%s","tlsClientConfig":{"caData":"%s"}}' "$token" "$ca")
else
  echo "The kubeconfig of $CLUSTER lacks a server, a CA, or a client certificate or token." >&2
  exit 1
fi
# The Role owns the Secret, so that the credential goes when the registration does.
uid=$(kubectl get role "$OWNER" --namespace "$TARGET_NAMESPACE" --output 'jsonpath={.metadata.uid}')
# Only a server-side apply can create a Secret under a Role that is limited to its name.
printf '{"apiVersion":"v1","kind":"Secret","type":"Opaque",
  "metadata":{"name":"%s","namespace":"%s","labels":{"argocd.argoproj.io/secret-type":"cluster"},
    "ownerReferences":[{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","name":"%s","uid":"%s"}]},
  "data":{"name":"%s","server":"%s","project":"%s","config":"%s"}}' \
  "$TARGET" "$TARGET_NAMESPACE" "$OWNER" "$uid" \
  "$(encoded "$CLUSTER")" "$(encoded "$server")" "$(encoded "$PROJECT")" "$(encoded "$config")" |
  kubectl apply --server-side --force-conflicts --field-manager gitops-gen --validate=false --filename -
