
apiVersion: batch/v1
kind: Job
metadata: {name: test, annotations: {helm.sh/hook: test}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: job, image: "example.com/job:{{ .Values.size }}"}]
