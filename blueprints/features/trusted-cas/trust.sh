#!/bin/sh
# Adds the certificates in the folder `trusted` to the machine's trust store, which containerd reads when it starts.
set -eu
cd "$(dirname "$0")/trusted"
for file in *.crt; do
  openssl x509 -noout -in "$file"
done
if [ -d /etc/pki/ca-trust/source/anchors ]; then
  cp ./*.crt /etc/pki/ca-trust/source/anchors/
  update-ca-trust extract
else
  cp ./*.crt /usr/local/share/ca-certificates/
  update-ca-certificates
fi
systemctl restart containerd
