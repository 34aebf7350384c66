description: CPU and memory figures for `kubectl top` and for HorizontalPodAutoscalers.
whenRemoved: HorizontalPodAutoscalers can no longer scale by CPU or memory.
