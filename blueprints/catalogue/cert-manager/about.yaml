description: Certificates from ACME or from your own CA.
whenRemoved: The certificates that cert-manager issued are no longer renewed.
