mode: development
state: run/state
key: {env: PSEUDONYM_KEY}
sources:
  crm:
    entity: CUSTOMER
    plugin: sql
    match: CustomerId
    grants:
      sql:
        driver: postgres
        dsn: postgres://scrim@127.0.0.1/crm
        fetch: |
          SELECT * FROM customer
          WHERE CustomerId = :id
    fields:
      CustomerId: id
      LastName: last_name
      FirstName: first_name
      Street: {kind: address, part: street}
      City: {kind: address, part: true}
      Fax: {kind: phone, compare: none}
      RepId: {kind: ref, to: EMPLOYEE}
      RepName: {kind: person_name, person: {by: RepId, entity: EMPLOYEE}}
      Tier: {kind: public, values: [007, 1.10, no, ""], pattern: "[0-9.no]*"}
      BillingKey: id
  billing: &billing
    entity: CUSTOMER
    plugin: rest
    via: crm.BillingKey
    timeout: 1500ms
    instances: 4
    memory_mib: 64
    breaker: {failures: 2}
    grants:
      http:
        origin: http://127.0.0.1:8081
        paths: ["/v1/customers/{id}"]
        headers: {X-Version: 1.10}
        rate: 0.5
        auth: {bearer: {file: token.txt}}
    settings: {fetch: "/v1/customers/{id}", record: data}
    fields:
      balance: {kind: money, action: keep}
      '"owner.name"': {kind: person_name, person: other}
      metadata.*: text
  bills:
    <<: *billing
    list: invoices
    max_records: 200
    fields:
      id: {kind: key, of: INVOICE}
  bill-lines:
    entity: CUSTOMER
    plugin: file
    list: lines
    under: invoices
    on: {invoice_id: id}
    grants: {files: [lines.csv]}
    fields:
      invoice_id: {kind: key, of: INVOICE}
      notes[].body: text
