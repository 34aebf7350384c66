description: The Gateway API, with a GatewayClass called envoy.
whenRemoved: Changes to routes no longer reach the Gateways, and deleting the add-on's CRDs deletes every Gateway.
