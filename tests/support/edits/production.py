"""Edits of the keys for a production cluster."""

from support.edits.model import ALL, PLANE, Edit, Step

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
OIDC = Step(("controlPlane.oidc={issuerURL: 'https://login.example.com', clientID: k8s, adminGroups: [ops]}",))
BACKUP = Step(("controlPlane.backup.s3={bucket: etcd, secretRef: s3}",))
AUDIT = Step(("controlPlane.audit.enabled=true",))
FIRST, SECOND = (f"controlPlane.encryption.secret={{name: {name}, key: a}}" for name in ("first", "second"))
PREPARE, FINISH = "controlPlane.encryption.prepare=true", "controlPlane.encryption.prepare=null"
ENCRYPTED, PREPARED = Step((FIRST,)), Step((FIRST, PREPARE))


def on_plane(name, *settings, **more):
    return Edit(name, "disruptive", 3, settings, replaced=PLANE, **more)


def on_batch(name, setting, **more):
    return Edit(name, "disruptive", 2, (f"nodes.batch.{setting}",), replaced=("batch",), **more)


def refused(name, *settings, **more):
    return Edit(name, "blocked", 0, settings, replaced=PLANE, **more)


EDITS = [
    on_plane("single sign-on", *OIDC.settings, says="starts to accept tokens from https://login.example.com"),
    on_plane("another client", "controlPlane.oidc.clientID=other", given=OIDC, says="for the client k8s lose"),
    on_plane("another prefix", "controlPlane.oidc.groupsPrefix=staff-", given=OIDC, says="get other names"),
    on_plane("no single sign-on", "controlPlane.oidc=null", given=OIDC, says="login.example.com lose their access"),
    Edit("another admin group", "safe", 0, ("controlPlane.oidc.adminGroups=[ops, dev]",), given=OIDC, says="oidc:dev"),
    on_plane("an audit log", *AUDIT.settings),
    on_plane("no audit log", "controlPlane.audit.enabled=false", given=AUDIT, says="stops keeping an audit log"),
    on_plane("a name for the certificate", "controlPlane.certSANs=[api.example.com]"),
    on_plane("an issuer of tokens", "controlPlane.serviceAccountIssuer=https://a.example.com", says="stop working"),
    on_plane("a volume for the scheduler", "controlPlane.scheduler.extraVolumes=[{name: a, hostPath: /a}]"),
    on_plane("a variable for etcd", "controlPlane.etcd.extraEnvs={GOGC: 50}"),
    refused("encryption in one step", FIRST, says="first set encryption.prepare: true"),
    on_plane("encryption is prepared", FIRST, PREPARE, says="lists the provider identity first"),
    on_plane("encryption is finished", SECOND, FINISH, given=PREPARED, says="in the second of two rollouts"),
    refused("a new key in one step", SECOND, given=ENCRYPTED, says="the present key comes first"),
    on_plane("a new key is prepared", SECOND, PREPARE, given=ENCRYPTED, says="in the first of two rollouts"),
    refused("the key encryption goes", "controlPlane.encryption=null", given=ENCRYPTED, says="cannot drop encryption"),
    Edit("backups", "safe", 0, BACKUP.settings),
    Edit("fewer snapshots", "destructive", 0, ("controlPlane.backup.keep=8",), given=BACKUP, says="20 old snapshots"),
    Edit("another bucket", "safe", 0, ("controlPlane.backup.s3.bucket=new",), given=BACKUP, says="etcd/demo stay"),
    on_batch("the kubelet's settings", "kubelet.maxPods=50"),
    on_batch("a user", f"users=[{{name: ops, sudo: true, sshKeys: ['{KEY}']}}]", says="with sudo"),
    on_batch("a time server", "ntp=[ntp.example.com]"),
    on_batch("a CA", "trustedCAs=[{secret: {name: ca, key: a}}]", says="certificate authority is trusted"),
    on_batch("a registry's mirror", "registryMirrors={quay.io: 'https://mirror.example.com'}"),
    Edit("a proxy", "disruptive", 14, ("network.proxy.url=http://proxy.example.com",), replaced=ALL),
    Edit("the pace of rollouts", "safe", 0, ("nodeDefaults.rollout={maxSurge: 50%, drainTimeout: 10m}",)),
    Edit("no surge", "safe", 0, ("nodes.control-plane.rollout.maxSurge=0", "nodes.batch.rollout.maxSurge=0")),
]
