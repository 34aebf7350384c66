
apiVersion: batch/v1
kind: Job
metadata: {name: setup, annotations: {}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: job, image: "example.com/job:{{ .Values.size }}"}]
