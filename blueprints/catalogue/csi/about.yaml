description: The provider's driver for volumes, and a default StorageClass called standard.
whenRemoved: No volume can be made, attached or mounted, so a pod with one cannot start again.
