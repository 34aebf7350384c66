{{- /* A template rather than a file of crds/, which Helm never upgrades. */}}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: taspolicies.telemetry.intel.com
  labels:
    {{- include "tas.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: telemetry.intel.com
  scope: Namespaced
  names:
    kind: TASPolicy
    listKind: TASPolicyList
    singular: taspolicy
    plural: taspolicies
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          description: How node metrics steer the pods of this namespace whose label telemetry-policy names this object.
          required: [spec]
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 63
            spec:
              type: object
              required: [strategies]
              properties:
                strategies:
                  {{- /* Named one by one: on an unknown name TAS abandons the rest of the policy. */}}
                  type: object
                  properties:
                    scheduleonmetric:
                      description: Prefer nodes with a low (LessThan) or a high (GreaterThan) value.
                      {{- include "tas.strategy" 1 | nindent 22 }}
                    {{- $strategy := include "tas.strategy" 0 | nindent 22 }}
                    dontschedule:
                      description: Keep new pods off the nodes where the rules hold.
                      {{- $strategy }}
                    deschedule:
                      description: Label the nodes where the rules hold POLICY=violating.
                      {{- $strategy }}
                    labeling:
                      description: Give nodes the labels of the rules that hold.
                      {{- $strategy }}
