# This folder counts for the providers `existing` and `imported`, beneath the provider's own.
network:
  cni: none
