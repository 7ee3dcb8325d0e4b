# yaml-language-server: $schema=../../docs/scrim.schema.json
# Synthetic data needs no sources.
test_data:
  automatic_approval: true # the operator's switch; `scrim testdata automation on` is the tenant's
  targets:
    local: {sqlite: databases} # each request gets a file in this folder

policy:
  roles:
    developer: [REQUEST_TEST_DATA, CONNECT_TEST_DATA]
    ci: [REQUEST_TEST_DATA, CONNECT_TEST_DATA]
    author: [SUBMIT_TEST_PROFILE]
    steward: [APPROVE_TEST_PROFILE, APPROVE_TEST_DATA, MANAGE_TEST_DATA]

# To trust the job in github-workflow.yaml, name your repository here and remove the #s.
# auth:
#   workloads:
#     shop-ci:
#       issuer: https://token.actions.githubusercontent.com
#       audience: https://scrim.example.com
#       claims: {repository: acme/shop, ref: refs/heads/main}
#       roles: [ci]
