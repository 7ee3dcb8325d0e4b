test_data:
  automatic_approval: true
  targets: {local: {sqlite: databases}}

sources:
  customers:
    entity: CUSTOMER
    plugin: sql
    searches: {everyone: {id: CustomerId}}
    grants:
      sql:
        dsn: shop.sqlite
        fetch: SELECT * FROM Customer WHERE CustomerId = :id
        searches: {everyone: SELECT CustomerId FROM Customer}
    fields:
      CustomerId: id
      FirstName: first_name
      LastName: last_name
      Address: address
      Country: public
      Phone: phone
      Email: email
      Joined: date
  invoices:
    entity: CUSTOMER
    plugin: sql
    list: invoices
    grants: {sql: {dsn: shop.sqlite, fetch: "SELECT * FROM Invoice WHERE CustomerId = :id"}}
    fields:
      InvoiceId: {kind: key, of: INVOICE}
      CustomerId: id
      InvoiceDate: date
      BillingAddress: address
      BillingCountry: public
      Total: money
  lines:
    entity: CUSTOMER
    plugin: sql
    list: lines
    grants:
      sql:
        dsn: shop.sqlite
        fetch: SELECT InvoiceLine.* FROM InvoiceLine JOIN Invoice USING (InvoiceId) WHERE CustomerId = :id
    fields:
      InvoiceLineId: {kind: key, of: INVOICE_LINE}
      InvoiceId: {kind: key, of: INVOICE}
      TrackId: public
      UnitPrice: money
      Quantity: public

policy:
  purposes: [testing]
  roles:
    developer: {capabilities: [REQUEST_TEST_DATA, CONNECT_TEST_DATA], purpose: testing}
    steward: [SUBMIT_TEST_PROFILE, APPROVE_TEST_PROFILE, MANAGE_TEST_DATA]
