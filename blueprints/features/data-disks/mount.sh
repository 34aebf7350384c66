#!/bin/sh
# mount.sh LABEL GIB FOLDER: formats a blank disk of that size, and mounts it at FOLDER, with the files that were there.
# Clouds name their disks in many ways, so the size picks the disk. One with a partition or a file system is never taken.
set -eu
label=$1 bytes=$(($2 * 1073741824)) folder=$3

blank_disk() {
  lsblk --bytes --nodeps --noheadings --paths --output NAME,SIZE,TYPE | while read -r name size type; do
    [ "$type $size" = "disk $bytes" ] || continue
    status=0
    blkid --probe "$name" >/dev/null || status=$?
    if [ $status = 2 ]; then echo "$name"; fi
  done | head -n 1
}

tries=0
until disk=$(blank_disk) && [ -n "$disk" ]; do
  if [ $((tries += 1)) -gt 60 ]; then
    echo "This machine has no blank disk of $2 GiB for $folder." >&2
    exit 1
  fi
  sleep 2
done

mkfs.ext4 -q -L "$label" "$disk"
mkdir -p "$folder"
staging=$(mktemp -d)
mount "$disk" "$staging"
# kubeadm refuses an etcd folder that is not empty.
rmdir "$staging/lost+found"
# The folder may be containerd's, with the images that the machine came with.
systemctl stop containerd
cp -a "$folder/." "$staging"
umount "$staging"
rmdir "$staging"
echo "UUID=$(blkid --probe --match-tag UUID --output value "$disk") $folder ext4 defaults 0 2" >>/etc/fstab
systemctl daemon-reload
mount "$disk" "$folder"
systemctl start containerd
