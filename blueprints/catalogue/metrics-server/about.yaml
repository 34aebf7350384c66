description: CPU and memory figures for `kubectl top` and for HorizontalPodAutoscalers.
whenRemoved: HorizontalPodAutoscalers stop following CPU and memory.
