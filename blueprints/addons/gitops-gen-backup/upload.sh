# Sends $WORK/snapshot.db to $FOLDER, keeps the newest $KEEP snapshots there, and publishes the time as a metric.
set -eu
if [ -s "$CA_FILE" ]; then export RCLONE_CA_CERT="$CA_FILE"; fi
name=etcd-$(date -u +%Y%m%dT%H%M%SZ).db
rclone copyto "$WORK/snapshot.db" ":s3:$FOLDER/$name"
echo "The snapshot is $FOLDER/$name."

rclone lsf --files-only --include 'etcd-????????T??????Z.db' ":s3:$FOLDER" >"$WORK/snapshots"
for old in $(sort -r "$WORK/snapshots" | tail -n "+$((KEEP + 1))"); do
  rclone deletefile ":s3:$FOLDER/$old"
done

echo "etcd_backup_last_success_timestamp_seconds $(date +%s)" >"$METRICS/etcd-backup.new"
chmod 644 "$METRICS/etcd-backup.new"
mv "$METRICS/etcd-backup.new" "$METRICS/etcd-backup.prom"
