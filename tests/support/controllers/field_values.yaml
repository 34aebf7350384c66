# What a CRD's schema does not say about valid values. Each key is a regular expression that is searched for in a path.
# - values: the values to try, of which a list gets one at a time. The first entry that fits the field's type counts.
# - beside: other fields that must be set, or with null left out. Their paths go on from where the match ends.
# - cluster also, machine also: changes that no single leaf makes.
all:
  values:
    (?i)ipv6cidr|ipv6\.cidr: ["2001:db8:1::/56", "2001:db8:2::/56"]
    (?i)cidr|Ranges$|IPPrefix: [10.0.8.0/24, 10.0.9.0/24]
    Endpoint\.port: [6443, 7443]
    Endpoint\.host: [one.example.com, two.example.com]
    (?i)duration$|Timeout$: [10m0s, 20m0s]
    (IP|[iI]pAddress|IPAddresses|[nN]ameservers|dnsServers|gateway4|\.start|\.end)$: [10.0.8.4, 10.0.8.5]
docker:
  values:
    Jitter: ["0.1", "0.2"]
  beside:
    ^backend\.(?=inMemory): {docker: null}
aws:
  values:
    toPort: [9000, 9001]
    publicIpv4Pool$: [ipv4pool-ec2-1, ipv4pool-ec2-2]
    ^hostID: [h-0123456789abcdef0, h-0123456789abcdef1]
    (http|https)Proxy$: ["http://one.example.com", "http://two.example.com"]
    noProxy: [one.example.com, two.example.com]
    certificateAuthorities: ["https://one.example.com/ca", "https://two.example.com/ca"]
    throughput: [125, 250]
    carrierGatewayId: [cagw-1, cagw-2]
    ^region: [eu-west-2]
    ignition\.version: ["3.4", "3.3"]
    maxPrice: ["0.1", "0.2"]
  beside:
    ^secondaryControlPlaneLoadBalancer\.: {name: inner, scheme: internal, loadBalancerType: nlb}
    ^s3Bucket\.: {controlPlaneIAMInstanceProfile: plane, nodesIAMInstanceProfiles: [nodes]}
    elasticIpPool\.: {publicIpv4Pool: ipv4pool-ec2-1, publicIpv4PoolFallbackOrder: amazon-pool}
    ^network\.vpc\.(?=ipamPool): {cidrBlock: null}
    ipamPool\.: {id: one}
    ^network\.subnets\[\]\.(?=zoneType): {parentZoneName: eu-west-1a}
    ^nonRootVolumes\[\]\.: {deviceName: /dev/sdb, type: gp3}
    ^ignition\.: {version: "3.4"}
    ^(?=hostID|hostAffinity): {tenancy: host, hostID: h-0123456789abcdef0}
    ^(?=dynamicHost): {tenancy: host, hostAffinity: host}
    ^(?=elasticIpPool): {publicIP: true}
  cluster also:
    - {s3Bucket.name: one}
    - {bastion.allowedCIDRBlocks: [10.0.8.0/24], bastion.disableIngressRules: true}
    - controlPlaneLoadBalancer.ingressRules: &mixed
        - {description: one, protocol: tcp, fromPort: 1, toPort: 1, cidrBlocks: [10.0.8.0/24], sourceSecurityGroupIds: [one]}
    - network.additionalControlPlaneIngressRules: *mixed
    - network.additionalNodeIngressRules: *mixed
    - secondaryControlPlaneLoadBalancer: {name: inner, scheme: internal, loadBalancerType: nlb, ingressRules: *mixed}
  machine also:
    - {nonRootVolumes: [{size: 8}]}
    - {elasticIpPool.publicIpv4Pool: one, publicIP: true}
    - {rootVolume.type: io2}
    - {rootVolume.type: io2, rootVolume.iops: 3000}
    - {rootVolume.throughput: 2001}
    - {nonRootVolumes: [{deviceName: /dev/sdb, size: 8, type: io1}]}
    - {nonRootVolumes: [{deviceName: /dev/sdb, size: 8, type: gp2, throughput: 125}]}
    - {additionalSecurityGroups: [{id: one, filters: [{name: one, values: [one]}]}]}
    - {cloudInit: {secureSecretsBackend: secrets-manager, insecureSkipSecretsManager: true}}
    - {cloudInit.insecureSkipSecretsManager: true, ignition.version: "3.4"}
    - {cloudInit.secretCount: 0}
    - {ignition.proxy.httpProxy: "http://one.example.com"}
    - {ignition: {version: "3.0", tls: {certificateAuthorities: ["https://one.example.com/ca"]}}}
    - {hostID: h-0123456789abcdef0}
    - {dynamicHostAllocation.tags: {a: one}}
    - {hostAffinity: host, tenancy: host}
    - {elasticIpPool: {publicIpv4Pool: ipv4pool-ec2-1, publicIpv4PoolFallbackOrder: none}}
    - {spotMarketOptions.maxPrice: "0.1", marketType: OnDemand}
    - {marketType: CapacityBlock}
    - {capacityReservationId: one, capacityReservationPreference: Open}
gcp:
  values:
    serviceEndpoints: ["https://one.example.com", "https://two.example.com"]
    parentID: ["1", "2"]
    kmsKeyServiceAccount: [one@project.iam.gserviceaccount.com, two@project.iam.gserviceaccount.com]
    kmsKeyName: [projects/p/locations/l/keyRings/r/cryptoKeys/one, projects/p/locations/l/keyRings/r/cryptoKeys/two]
    rawKey|rsaEncryptedKey: [b25l, dHdv]
    \.ports$: ["80", "81"]
    ^failureDomains: [europe-west4-a, europe-west4-b]
  beside:
    (?i)encryptionKey\.(?!suppliedKey): {keyType: Managed, managedKey.kmsKeyName: projects/p/locations/l/keyRings/r/cryptoKeys/one}
    (?i)encryptionKey\.(?=suppliedKey): {keyType: Supplied}
    ^(?=confidentialCompute): {instanceType: n2d-standard-4, onHostMaintenance: Terminate}
  cluster also:
    - {network.firewall.firewallRules: [{name: one, allowed: [{IPProtocol: ICMP, ports: ["80"]}]}]}
    - {network.firewall.firewallRules: [{name: one, denied: [{IPProtocol: ICMP, ports: ["80"]}]}]}
  machine also:
    - {confidentialCompute: Enabled}
    - {confidentialCompute: Enabled, onHostMaintenance: Terminate}
    - {confidentialCompute: IntelTrustedDomainExtensions, onHostMaintenance: Terminate, instanceType: c3-standard-4}
    - {rootDiskEncryptionKey.keyType: Managed}
    - {additionalDisks: [{encryptionKey: {keyType: Supplied}}]}
azure:
  values:
    idleTimeoutInMinutes: [4, 10]
    \.priority: [100, 101]
    diskSizeGB: [128, 256]
    privateDNSZoneName: [one.example.com, two.example.com]
    storageAccountURI: ["https://one.example.com", "https://two.example.com"]
    managedDisk\.storageAccountType: [Premium_LRS, Standard_LRS]
    serviceEndpoints\[\]\.service: [Microsoft.Storage, Microsoft.Sql]
    LB\.sku$: [Standard]
    apiServerLB\.type: [Public, Internal]
    LB\.type: [Public]
    osType: [Linux, Windows]
    ^azureEnvironment: [AzurePublicCloud, AzureChinaCloud]
    identityRef\.kind: [AzureClusterIdentity]
    privateLinkServiceID|capacityReservationGroupID|Identities\[\]\.providerID|EncryptionSet\.id:
      - /subscriptions/0/resourceGroups/g/providers/Microsoft.Network/things/one
      - /subscriptions/0/resourceGroups/g/providers/Microsoft.Network/things/two
    privateIPAddresses: [10.1.0.4, 10.1.0.5]
    ^networkSpec\.subnets\[\]\.cidrBlocks: [10.1.0.0/16, 10.2.0.0/16]
    vnet\.cidrBlocks: [10.0.0.0/8, 10.0.0.0/9]
    sshPublicKey:
      - c3NoLWVkMjU1MTkgQUFBQUMzTnphQzFsWkRJMU5URTVBQUFBSUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUE=
      - c3NoLWVkMjU1MTkgQUFBQUMzTnphQzFsWkRJMU5URTVBQUFBSUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUI=
  beside:
    securityRules\[\]\.: {priority: 100}
    ^networkSpec\.subnets\[\]\.(?=privateEndpoints): {cidrBlocks: [10.1.0.0/16]}
    privateEndpoints\[\]\.:
      privateLinkServiceConnections[].privateLinkServiceID: /subscriptions/0/resourceGroups/g/providers/Microsoft.Network/things/one
    ^networkSpec\.(?=privateDNSZone|controlPlaneOutboundLB): {apiServerLB.type: Internal}
    ^networkSpec\.(?=privateDNSZoneResourceGroup): {privateDNSZoneName: one.example.com}
    ^networkInterfaces\[\]\.: {privateIPConfigs: 1}
    ^systemAssignedIdentityRole\.: {definitionID: one, scope: one}
    ^diagnostics\.boot\.(?=userManaged): {storageAccountType: UserManaged}
    securityProfile\.(?=diskEncryptionSet): {securityEncryptionType: DiskWithVMGuestState}
    managedDisk\.: {storageAccountType: Premium_LRS}
    ^image\.computeGallery\.: {resourceGroup: one, subscriptionID: one}
    ^(?=systemAssignedIdentityRole|roleAssignmentName): {identity: SystemAssigned, userAssignedIdentities: null}
  cluster also:
    - networkSpec.subnets:
        - {name: control-plane, role: control-plane}
        - {name: nodes, role: node, natGateway: {name: nodes}}
        - {name: more, role: node, cidrBlocks: [10.5.0.0/16]}
    - networkSpec.subnets[].securityGroup.securityRules:
        - {name: one, description: one, protocol: Tcp, direction: Inbound, priority: 100, source: "*", sources: ["*"]}
    - networkSpec.subnets[].securityGroup.securityRules:
        - {name: one, description: one, protocol: Tcp, direction: Inbound, priority: 99}
  machine also:
    - {osDisk.diskSizeGB: 2049}
    - {userAssignedIdentities: null}
    - {systemAssignedIdentityRole: {definitionID: one, scope: one}}
    - {osDisk.managedDisk: {storageAccountType: Premium_LRS, securityProfile: {diskEncryptionSet: {id: one}}}}
    - {image.computeGallery: {gallery: one, name: one, version: one, resourceGroup: one}}
    - {diagnostics.boot.storageAccountType: UserManaged}
    - {networkInterfaces: [{subnetName: one}]}
    - {osDisk.managedDisk.storageAccountType: UltraSSD_LRS}
    - {osDisk.diffDiskSettings.option: Local, osDisk.managedDisk: {storageAccountType: Standard_LRS, diskEncryptionSet: {id: one}}}
    - {dataDisks: [{nameSuffix: one, diskSizeGB: 3}]}
    - {dataDisks: [{nameSuffix: one, diskSizeGB: 4, lun: 64}]}
    - {dataDisks: [{nameSuffix: one, diskSizeGB: 4, managedDisk: {storageAccountType: Premium}}]}
    - {image: {id: one, marketplace: {publisher: one, offer: one, sku: one, version: one}}}
    - {networkInterfaces: [{privateIPConfigs: 1}], subnetName: one}
    - {vmExtensions: [{name: one, publisher: one, version: one}], disableExtensionOperations: true}
vsphere:
  values:
    hardwareVersion: [vmx-17, vmx-19]
    ipAddrs: [10.0.8.4/24, 10.0.8.5/24]
  machine also:
    - {guestSoftPowerOffTimeoutSeconds: 60, powerOffMode: hard}
    - {pciDevices: [{deviceId: 1, vendorId: 2}]}
openstack:
  values:
    (\.id|ID)$: [00000000-0000-4000-8000-000000000001, 00000000-0000-4000-8000-000000000002]
    ipVersion: [4, 6]
  beside:
    ^bastion\.: {spec.flavor: small, spec.image.filter.name: one}
    image\.(?=id|imageRef): {filter: null}
    availabilityZone\.: {name: one}
    additionalBlockDevices\[\]\.(?!storage): {storage.type: Volume}
    externalRouterIPs\[\]\.(?!subnet): {subnet.filter.name: one}
    HintAdditionalProperties\[\]\.(?=name|value\.(type|string)): {value.type: String, value.string: one}
    HintAdditionalProperties\[\]\.(?=value\.number): {value.type: Number}
  machine also:
    - {rootVolume.sizeGiB: 10, additionalBlockDevices: [{name: root, sizeGiB: 1, storage: {type: Local}}]}
    - {ports: [{disablePortSecurity: true, securityGroups: [{filter: {name: one}}]}]}
metal3:
  values:
    image\.url: ["http://images.example.com/one", "http://images.example.com/two"]
