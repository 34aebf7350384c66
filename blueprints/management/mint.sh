#!/bin/sh
# mint.sh FOLDER UID USAGE NAME: a key, and a certificate from the cluster's CA, that only UID can read.
set -eu
umask 077
here=$(cd "$(dirname "$0")" && pwd)
ca=$here/../pki/ca
mkdir -p "$here/$1"
cd "$here/$1"
{
  echo "basicConstraints = critical, CA:FALSE"
  echo "keyUsage = critical, digitalSignature"
  echo "extendedKeyUsage = $3"
  echo "subjectAltName = DNS:$4"
} >extensions
openssl ecparam -name prime256v1 -genkey -noout -out tls.key
openssl req -new -key tls.key -subj "/CN=tas-$1" -out request
openssl x509 -req -in request -CA "$ca.crt" -CAkey "$ca.key" -set_serial "0x$(openssl rand -hex 16)" \
  -days 3650 -sha256 -extfile extensions -out tls.crt
rm request extensions
cat "$ca.crt" >ca.crt
chown -R "$2:$2" .
