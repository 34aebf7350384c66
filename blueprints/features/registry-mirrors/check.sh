#!/bin/sh
# containerd 2 reads the mirrors' folder by itself. containerd 1 reads it only if its configuration names it.
containerd --version | grep -Eq ' v?1\.[0-9]+\.' || exit 0
containerd config dump | grep -q 'config_path.*/etc/containerd/certs\.d' && exit 0
echo "containerd would ignore registryMirrors. Set its registry's config_path to /etc/containerd/certs.d in the image." >&2
exit 1
