spec:
  terminationGracePeriodSeconds: 60
