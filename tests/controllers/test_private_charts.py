"""An engine fetches a chart that needs a login, with the Secrets that `show secrets` creates."""

import pytest

from support import charts
from support.controllers.argocd import ArgoCd
from support.controllers.flux import Flux
from support.controllers.life import Life

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("kubectl", "flux")]

WEB = {
    "Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
    "values.yaml": "{a: chart, b: chart, c: chart}",
    "templates/settings.yaml": """
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {{ toJson .Values }}
""",
}


@pytest.mark.parametrize("engine_type", [Flux, ArgoCd], ids=lambda engine: engine.name)
def test_a_private_chart_arrives_with_its_values(api, new, git_host, engine_type):
    life = Life(api, engine_type, new, git_host)
    life.bootstrap()
    with charts.serving() as server:
        server.charts, server.login = {"1.0.0": WEB}, "reader:marmalade"
        repo = life.repo.write("web.yaml", "c: file")
        repo.set(
            f"addons.web={{chart: web, repo: '{server.url}', version: 1.0.0, secretRef: login, valuesFiles: [web.yaml]}}"
        )
        if engine_type is Flux:
            repo.set("addons.web.valuesFrom=[{secret: {name: web}}]")
        for key, text in {
            "username": "reader",
            "password": "marmalade",
            "values.yaml": "{b: secret, c: secret}",
        }.items():
            (repo.root.parent / key).write_text(text)
        for secret in repo.json("show", "secrets")["secrets"]:
            if secret["name"] in ("login", "web"):
                api.management.shell(secret["command"], repo.root.parent)
        life.merge("a private chart")
        api.rig.wait_for("the chart's object", lambda: api.workload.find("ConfigMap", "web", "settings"))
    wanted = {"a": "chart", "b": "secret" if engine_type is Flux else "chart", "c": "file"}
    assert api.workload.find("ConfigMap", "web", "settings")["data"] == wanted
