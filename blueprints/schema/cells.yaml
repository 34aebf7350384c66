cell:
  pools: list(name(), required=False, description='Pools whose nodes belong to the cell.')
