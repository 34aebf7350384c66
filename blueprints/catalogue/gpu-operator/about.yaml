description: NVIDIA's driver, container toolkit and device plug-in, on the nodes that have NVIDIA GPUs.
whenRemoved: Nodes stop offering their GPUs.
