telemetry:
  metrics: map(include('metric'), required=False, description='Node metrics by name.')
  policies: map(include('policy'), key=name(), required=False, description='TAS policies by name.')
  whenUnavailable: enum('wait', 'ignore', default='wait', description='While TAS is down, pods that ask for it wait, or are scheduled without it.')

metric:
  query: str(min=1, description='The Prometheus series.')

policy:
  namespace: name(default='default', description='The namespace of the pods that use it.')
  dontschedule: list(str(), required=False, description='Rules that keep pods off a node.')
  scheduleonmetric: str(required=False, description='`lowest METRIC` or `highest METRIC`.')
