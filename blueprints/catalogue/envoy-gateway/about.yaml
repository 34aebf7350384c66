description: The Gateway API, with a GatewayClass called envoy.
whenRemoved: Gateways stop following their routes, and deleting its CRDs deletes every Gateway.
