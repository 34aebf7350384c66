"""Real programs for tests: `program("flux")` is its path, installed on first use as the tool installs its own."""

from dataclasses import replace

from gitops_gen.support.programs.finder import provide
from gitops_gen.support.programs.pins import KUBERNETES, KUBERNETES_PLATFORMS, PINS, Pin
from gitops_gen.support.programs.platforms import LINUX, MAC

TEST_PINS = PINS | {
    "helm3": Pin("helm", "kubernetes-helm", "3.19.0", ("version", "--short"), (3, 19), (4,)),
    "helm4": replace(PINS["helm"], oldest=(4,)),
    "kubectl": Pin(
        "kubectl", "kubernetes-client", KUBERNETES, ("version", "--client"), (1, 34), (1, 36), KUBERNETES_PLATFORMS
    ),
    "flux": Pin("flux", "flux", "2.8.8", ("--version",), (2, 8), (3,)),
    "trivy": Pin("trivy", "trivy", "0.70.0", ("--version",), (0, 70), (0, 71)),
    "prometheus": Pin("prometheus", "prometheus", "2.34.0", ("--version",), (2, 34), (3,), (LINUX, MAC)),
    "actionlint": Pin("actionlint", "actionlint", "1.7.12", ("--version",), (1, 7), (2,)),
    "shellcheck": Pin("shellcheck", "shellcheck", "0.11.0", ("--version",), (0, 11), (1,)),
    "rclone": Pin("rclone", "rclone", "1.73.3", ("--version",), (1, 73), (2,)),
    "helmfile": Pin("helmfile", "helmfile", "1.5.2", ("--version",), (1, 5), (2,)),
}


def program(name):
    return provide(TEST_PINS[name])
