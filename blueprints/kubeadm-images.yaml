# The tags that kubeadm of each minor asks for, from the patch `since` on: cmd/kubeadm/app/constants. coredns.yaml has CoreDNS's.
"1.31": {since: 14, etcd: 3.5.24-0, pause: "3.10"}
"1.32": {since: 13, etcd: 3.5.24-0, pause: "3.10"}
"1.33": {since: 6, etcd: 3.5.24-0, pause: "3.10"}
"1.34": {since: 2, etcd: 3.6.5-0, pause: 3.10.1}
"1.35": {since: 0, etcd: 3.6.6-0, pause: 3.10.1}
"1.36": {since: 1, etcd: 3.6.8-0, pause: 3.10.2}
