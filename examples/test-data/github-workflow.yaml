# Copy this to .github/workflows/. The job holds no secret: the server trusts
# its OIDC token, as auth.workloads in scrim.yaml says.
name: test
on:
  push:
    branches: [main]

permissions:
  contents: read
  id-token: write # lets the job ask for OIDC tokens

jobs:
  test:
    runs-on: [self-hosted, linux] # a runner that has scrim on its PATH and reaches the server
    timeout-minutes: 45
    env:
      SCRIM_BASE_URL: https://scrim.example.com
    steps:
      - uses: actions/checkout@v4
      - name: Test against a database of this run's own
        # With exec, the signal that cancels the job reaches scrim, which then releases the lease.
        run: >-
          exec scrim testdata run
          --github-audience https://scrim.example.com
          --profile retail@1 --scenario EVERYDAY=100 --scenario BOUNDARY=20
          --ci-ref "$GITHUB_REPOSITORY#$GITHUB_RUN_ID" --wait 10m
          -- make test
