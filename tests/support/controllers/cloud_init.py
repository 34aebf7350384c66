"""Reading a machine's bootstrap data as cloud-init does: through Jinja, then as YAML."""

import base64

import jinja2
import yaml

from support.controllers.authority import decoded

_META_DATA = dict.fromkeys(["hostname", "local_hostname", "name", "providerid", "uuid"], "node")
_INSTANCE = {"ds": {"meta_data": _META_DATA}, "local_hostname": "node", "v1": {"instance_id": "node"}}


def expanded(text):
    return jinja2.Template(text, undefined=jinja2.StrictUndefined, keep_trailing_newline=True).render(_INSTANCE)


def read(server, machine):
    """The text of each file by its path, and the commands."""
    secret = server.find("Secret", machine["metadata"]["namespace"], machine["spec"]["bootstrap"]["dataSecretName"])
    data = yaml.safe_load(expanded(decoded(secret)["value"]))
    files = {
        file["path"]: base64.b64decode(file["content"]).decode()
        if file.get("encoding") == "base64"
        else file["content"]
        for file in data["write_files"]
    }
    return files, data["runcmd"]
