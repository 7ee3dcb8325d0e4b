name: retail
version: 1
description: Invented customers, with their accounts and orders.
roles: [developer, ci]
target: local # one of test_data.targets in scrim.yaml
ttl: {default: 15m, max: 8h}

synthetic:
  generator: retail # bundled with Scrim
  seed: 7 # the same seed and counts give the same rows

scenarios:
  - scenario_code: EVERYDAY
    description: Ordinary customers.
    default_count: 50
    max_count: 10000
  - scenario_code: BOUNDARY
    description: Values at the edges of what is valid.
    default_count: 5
    max_count: 100
  - scenario_code: NULL_HEAVY # no default_count, so it is built only when it is named
    description: Customers with optional values missing.
    max_count: 100
  - scenario_code: DUPLICATES
    description: Customers who were entered more than once.
    max_count: 100

# What needs no person, once the operator's and the tenant's switches are on.
envelope:
  workloads: [shop-ci] # see auth.workloads in scrim.yaml
  max_total_records: 200
  max_ttl: 1h
  max_live_requests: 10
  max_requests_per_hour: 100
  beyond: escalate
