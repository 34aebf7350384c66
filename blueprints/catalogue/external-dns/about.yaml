description: DNS records for Services, Ingresses and routes.
whenRemoved: DNS records stay as they are, and are no longer updated when a load balancer's address changes.
