description: DNS records for Services, Ingresses and routes.
whenRemoved: DNS records stay as they are, and no longer follow their load balancers.
