{% if config.review.ci == 'github' and not has_fleet_workflow | default(false) %}
{% set folder = config.gitops.path.split('/') | reject('in', ['', '.']) | join('/') or '.' %}
# Checks each pull request, and says in a comment what it would do to the machines.
# gitops-gen is installed from review.toolSource in cluster.yaml, at the version in the lock.
name: {{ ('gitops-gen ' ~ name) | json }}

on:
  pull_request:
{% if folder != '.' %}
{% set pattern = namespace(text='') %}
{% for symbol in folder %}
{% set pattern.text = pattern.text ~ ('\\' if symbol in '*?+[]!' else '') ~ symbol %}
{% endfor %}
    paths: [{{ (pattern.text ~ '/**') | json }}]
{% endif %}

permissions: {}

env:
  CLUSTER: {{ name | json }}

concurrency:
  group: gitops-gen-{{ name }}-{{ '${{ github.ref }}' }}
  cancel-in-progress: true

jobs:
  # This job runs the pull request's own files, so it gets no token that can write.
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    defaults:
      run:
        working-directory: {{ folder | json }}
    steps:
{{ text('ci/github-setup.yaml.j2', install='sh rendered/ci/install.sh') -}}
{% raw %}      - run: gitops-gen render --check
      - if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          gitops-gen schemas pull
          gitops-gen validate --format github
      - if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        # The checkout is the pull request merged into its base, which is the first parent.
        run: |
          status=0
          gitops-gen plan --base HEAD^1 --format markdown >"$RUNNER_TEMP/plan.md" || status=$?
          cat "$RUNNER_TEMP/plan.md" >>"$GITHUB_STEP_SUMMARY"
          exit "$status"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: plan
          path: ${{ runner.temp }}/plan.md
      - if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: gitops-gen verify --base HEAD^1 --format github

{% endraw %}
{{ source('ci/github-comment.yaml') -}}
{% endif %}
