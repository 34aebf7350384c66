description: Certificates from ACME or from your own CA.
whenRemoved: No certificate is renewed.
