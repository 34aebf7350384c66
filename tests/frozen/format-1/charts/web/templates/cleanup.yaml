
apiVersion: batch/v1
kind: Job
metadata: {name: cleanup, annotations: {helm.sh/hook: post-delete}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: job, image: "example.com/job:{{ .Values.size }}"}]
