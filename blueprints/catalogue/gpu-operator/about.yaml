description: NVIDIA's driver, container toolkit and device plug-in, on the nodes that have its GPUs.
whenRemoved: Nodes stop offering their GPUs.
