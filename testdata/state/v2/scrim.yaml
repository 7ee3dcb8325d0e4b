test_data:
  automatic_approval: true
  targets:
    local: {csv: leased}
policy:
  roles:
    tester: [REQUEST_TEST_DATA, CONNECT_TEST_DATA]
    steward: [SUBMIT_TEST_PROFILE, APPROVE_TEST_PROFILE, APPROVE_TEST_DATA, MANAGE_TEST_DATA]
