"""An S3 server that wants a login, over a folder with one subfolder for each bucket."""

import socket

from gitops_gen.review.rig.servers import free_port
from support.programs import program

LOGIN = {"AWS_ACCESS_KEY_ID": "backup", "AWS_SECRET_ACCESS_KEY": "made-up-for-this-test"}


def serve_s3(rig, folder, authority):
    """Its port on loopback."""
    port, tls = free_port(), [f"--cert={authority.cert}", f"--key={authority.key}"]
    options = ["--config=/dev/null", f"--addr=127.0.0.1:{port}", f"--auth-key={','.join(LOGIN.values())}"]
    rig.start([program("rclone"), "serve", "s3", folder, *options, *tls, "--dir-cache-time=10s", "--cache-dir=rclone"])
    rig.wait_for("the S3 server", lambda: socket.create_connection(("127.0.0.1", port)).close() or True)
    return port
