{% if config.review.ci == 'gitlab' and not has_fleet_workflow | default(false) %}
# Checks each merge request, and links what it would do to the machines.
# gitops-gen is installed from review.toolSource in cluster.yaml, at the version in the lock.
gitops-gen-{{ name }}:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    GITOPS_GEN_CACHE: $CI_PROJECT_DIR/.gitops-gen-cache
  cache:
    key: gitops-gen-schemas
    when: always
    paths: [.gitops-gen-cache/schemas/downloads]
  script:
    - {{ ('cd -- ' ~ config.gitops.path | shell) | json }}
    - sh rendered/ci/install.sh
    # In a merged-results pipeline or a merge train, HEAD holds more of the target branch than the diff's base does.
    # The plan is saved first, so that it is there when a check fails.
    - gitops-gen plan --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" --format markdown >"$CI_PROJECT_DIR/plan-{{ name }}.md" || true
    - gitops-gen render --check
    - gitops-gen schemas pull
    - gitops-gen validate
    - gitops-gen plan --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - gitops-gen verify --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
  artifacts:
    when: always
    expose_as: plan {{ name }}
    paths: [plan-{{ name }}.md]
{% endif %}
