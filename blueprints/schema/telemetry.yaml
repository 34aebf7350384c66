telemetry:
  metrics: map(include('metric'), key=str(pattern='[-A-Za-z0-9_]+', max=63, example='free_memory'), required=False, max=200, description='Node metrics by name.')
  policies: map(include('policy'), key=name(), required=False, max=200, description='TAS policies by name.')
  scrapeJobs: map(include('scrape'), key=name(), required=False, description='More exporters to scrape, by job name.')
  textFiles: map(str(min=1), key=str(pattern='[-A-Za-z0-9_]+', example='site'), required=False, description='Metrics in text format that node-exporter publishes on every node, by file name.')
  whenUnavailable: enum('wait', 'ignore', default='wait', description='While TAS is down, pods that ask for it stay Pending, or are scheduled without it.')
  prometheus: include('gitops-gen.prometheus', required=False, added=True, description='A Prometheus that you run. TAS reads from it, and the bundled one is not installed.')

gitops-gen.prometheus:
  url: str(pattern='https?://[^/?#@\\s]+(/[^?#\\s]*)?', max=1024, example='http://prometheus.monitoring.svc:9090', description='Its address, as a pod of the cluster reaches it.')
  nodeLabel: str(pattern='[a-zA-Z][a-zA-Z0-9_]*', max=200, default='instance', example='node', description="The label that holds the node's name in its series, `up` included.")

metric:
  query: str(min=1, required=False, description='The name of a series, or any PromQL that keeps the label of the node, which is `instance` by default.')
  preset: enum('load', 'free_memory', 'temperature', 'power', required=False, description='A ready query, in place of `query`.')
  labels: map(str(), key=str(pattern='[a-zA-Z_][a-zA-Z0-9_]*', example='chip'), required=False, description='Label matchers. A value may start with `!=`, `=~` or `!~`.')
  rate: str(pattern='[1-9][0-9]{0,3}[smh]', example='2m', required=False, description='For a counter, the window of its rate per second.')
  aggregate: enum('max', 'min', 'avg', 'sum', default='max', description="How a node's series become one value.")
  scale: num(required=False, description='A factor, because policies compare with whole numbers.')
  default: num(required=False, description='The value, after scaling, of a node that reports none. Without it, no rule holds for such a node.')
  scrape: include('scrape', required=False, description='Its exporter, if that is not node-exporter.')

scrape:
  port: int(min=1, max=65535, example=9400, description='The port of the exporter.')
  path: str(pattern='/[!-~]*', default='/metrics', example='/metrics', description='The HTTP path.')
  namespace: name(required=False, description='Scrape the pods of this namespace. Without it, the nodes themselves.')
  selector: map(str(), required=False, description='Labels of those pods or nodes.')

policy:
  namespace: any(name(), list(name(), min=1), default='default', description='The namespace of the pods that use it, or a list.')
  scheduleonmetric: any(str(), list(str()), required=False, description='Which nodes to prefer, as `lowest METRIC` or `highest METRIC`.')
  dontschedule: any(str(), list(str()), include('conditions'), required=False, description='Rules such as `load > 80` that keep new pods off a node.')
  deschedule: any(str(), list(str()), include('conditions'), required=False, description='Rules under which running pods are moved off a node.')
  labeling: any(list(include('labelRule')), include('labelConditions'), required=False, description='Rules that label a node.')

conditions:
  anyOf: list(str(), required=False, description='One rule is enough, as in a plain list.')
  allOf: list(str(), required=False, description='Every rule must hold.')

labelRule:
  when: str(example='temperature > 70', description='The rule.')
  labels: map(str(), min=1, description='Labels to set, which get the prefix `telemetry.aware.scheduling.POLICY/`.')

labelConditions:
  anyOf: list(include('labelRule'), required=False, description='Each rule stands alone, as in a plain list.')
  allOf: list(include('labelRule'), required=False, description='No label is set unless every rule holds.')
