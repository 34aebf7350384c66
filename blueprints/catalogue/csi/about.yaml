description: The provider's driver for volumes, and a default StorageClass called standard.
whenRemoved: The driver's volumes can no longer be created, attached or mounted, so pods that use them cannot restart.
