telemetry:
  metrics: map(include('metric'), key=str(pattern='[-A-Za-z0-9_]+', max=63, example='free_memory'), required=False, max=200, description='Node metrics by name.')
  policies: map(include('policy'), key=name(), required=False, max=200, description='TAS policies by name.')
  scrapeJobs: map(include('scrape'), key=name(), required=False, description='More exporters to scrape, by job name.')
  textFiles: map(str(min=1), key=str(pattern='[-A-Za-z0-9_]+', example='site'), required=False, description='Metrics in text format that node-exporter publishes on every node, by file name.')
  whenUnavailable: enum('wait', 'ignore', default='wait', description='What happens to pods that ask for TAS while TAS is down. With `wait` they stay Pending, and with `ignore` they are scheduled without their policy.')
  prometheus: include('gitops-gen.prometheus', required=False, added=True, description='A Prometheus that you run. TAS reads from it, and the bundled Prometheus is not installed.')

gitops-gen.prometheus:
  url: str(pattern='https?://[^/?#@\\s]+(/[^?#\\s]*)?', max=1024, example='http://prometheus.monitoring.svc:9090', description='The URL at which pods of the cluster reach your Prometheus.')
  nodeLabel: str(pattern='[a-zA-Z][a-zA-Z0-9_]*', max=200, default='instance', example='node', description="The label that holds the node's name in your Prometheus's series, including `up`.")

metric:
  query: str(min=1, required=False, description="The name of a series, or any PromQL that keeps the label with the node's name. That label is `instance` by default.")
  preset: enum('load', 'free_memory', 'temperature', 'power', required=False, description='A predefined query, in place of `query`.')
  labels: map(str(), key=str(pattern='[a-zA-Z_][a-zA-Z0-9_]*', example='chip'), required=False, description='Label matchers. A value may start with `!=`, `=~` or `!~`.')
  rate: str(pattern='[1-9][0-9]{0,3}[smh]', example='2m', required=False, description='For a counter, the window of its rate per second.')
  aggregate: enum('max', 'min', 'avg', 'sum', default='max', description="How a node's series become one value.")
  scale: num(required=False, description='A factor by which the value is multiplied. Use it for fractions, because policies compare only with whole numbers.')
  default: num(required=False, description='The value, after scaling, for a node that does not report the metric. Without it, no rule matches such a node.')
  scrape: include('scrape', required=False, description='The exporter of the metric, if that is not node-exporter.')

scrape:
  port: int(min=1, max=65535, example=9400, description='The port of the exporter.')
  path: str(pattern='/[!-~]*', default='/metrics', example='/metrics', description='The HTTP path.')
  namespace: name(required=False, description='Scrape the pods of this namespace. Without this key, Prometheus scrapes the nodes themselves.')
  selector: map(str(), required=False, description='Scrape only the pods or nodes that have these labels.')

policy:
  namespace: any(name(), list(name(), min=1), default='default', description='The namespace of the pods that use the policy, or a list of namespaces.')
  scheduleonmetric: any(str(), list(str()), required=False, description='Which nodes to prefer, as `lowest METRIC` or `highest METRIC`.')
  dontschedule: any(str(), list(str()), include('conditions'), required=False, description='Rules such as `load > 80` that keep new pods off a node.')
  deschedule: any(str(), list(str()), include('conditions'), required=False, description='Rules under which running pods are moved off a node.')
  labeling: any(list(include('labelRule')), include('labelConditions'), required=False, description='Rules that label a node.')

conditions:
  anyOf: list(str(), required=False, description='Rules of which one must match, as in a plain list.')
  allOf: list(str(), required=False, description='Rules that must all match.')

labelRule:
  when: str(example='temperature > 70', description='The rule that a node must match to get the labels.')
  labels: map(str(), min=1, description='Give the labels to set. Each gets the prefix `telemetry.aware.scheduling.POLICY/`.')

labelConditions:
  anyOf: list(include('labelRule'), required=False, description='Each rule that matches sets its labels, as in a plain list.')
  allOf: list(include('labelRule'), required=False, description='No label is set unless every rule matches.')
