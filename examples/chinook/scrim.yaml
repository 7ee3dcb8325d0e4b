# yaml-language-server: $schema=../../docs/scrim.schema.json
sources:
  customers:
    entity: CUSTOMER
    plugin: sql
    grants:
      sql:
        dsn: Chinook_Sqlite.sqlite
        fetch: SELECT * FROM Customer WHERE CustomerId = :id
        searches:
          by_country: SELECT CustomerId FROM Customer WHERE Country = :country ORDER BY CustomerId
          by_spend: SELECT CustomerId FROM Invoice GROUP BY CustomerId HAVING sum(Total) >= :at_least ORDER BY sum(Total) DESC, CustomerId
    searches:
      by_country:
        id: CustomerId
        parameters:
          country: {values: [Brazil, Canada, France, USA]}
      by_spend:
        id: CustomerId
        parameters:
          at_least: {type: integer, values: [40, 45]}
    fields:
      CustomerId: id
      FirstName: first_name
      LastName: last_name
      Company: organisation
      Address: {kind: address, part: street}
      City: {kind: address, part: city}
      State: {kind: address, part: state}
      Country: public
      PostalCode: {kind: address, part: postcode}
      Phone: phone
      Fax: {kind: phone, compare: none}
      Email: email
      SupportRepId: {kind: ref, to: EMPLOYEE} # brings that employee into the data

  invoices:
    entity: CUSTOMER
    plugin: sql
    list: invoices
    grants:
      sql:
        dsn: Chinook_Sqlite.sqlite
        fetch: SELECT * FROM Invoice WHERE CustomerId = :id ORDER BY InvoiceDate DESC
    fields:
      InvoiceId: {kind: key, of: INVOICE}
      CustomerId: id
      InvoiceDate: date
      BillingAddress: address
      BillingCity: address
      BillingState: address
      BillingCountry: public
      BillingPostalCode: address
      Total: money

  lines:
    entity: CUSTOMER
    plugin: sql
    list: lines
    under: invoices
    on: InvoiceId
    grants:
      sql:
        dsn: Chinook_Sqlite.sqlite
        fetch: SELECT InvoiceLine.* FROM InvoiceLine JOIN Invoice USING (InvoiceId) WHERE CustomerId = :id
    fields:
      InvoiceLineId: {kind: key, of: INVOICE_LINE}
      InvoiceId: {kind: key, of: INVOICE}
      TrackId: {kind: key, of: TRACK}
      UnitPrice: money
      Quantity: public

  employees:
    entity: EMPLOYEE
    plugin: sql
    grants:
      sql:
        dsn: Chinook_Sqlite.sqlite
        fetch: SELECT * FROM Employee WHERE EmployeeId = :id
    fields:
      EmployeeId: id
      LastName: last_name
      FirstName: first_name
      Title: public
      ReportsTo: {kind: ref, to: EMPLOYEE} # and their manager, and so on
      BirthDate: birth_date
      HireDate: date
      Address: {kind: address, part: street}
      City: {kind: address, part: city}
      State: {kind: address, part: state}
      Country: public
      PostalCode: {kind: address, part: postcode}
      Phone: phone
      Fax: {kind: phone, compare: none}
      Email: email

test_data:
  targets: # for PostgreSQL, move the # to the other line
    chinook: {sqlite: databases, ddl: Chinook_Sqlite.sql}
    # chinook: {postgres: {env: TEST_DATA_DB}, ddl: Chinook_PostgreSql.sql}
  catalogues:
    music: # about no customer, so it is copied whole
      plugin: sql
      grants:
        sql:
          dsn: Chinook_Sqlite.sqlite
          scans:
            Artist: SELECT * FROM Artist
            Album: SELECT * FROM Album
            Genre: SELECT * FROM Genre
            MediaType: SELECT * FROM MediaType
            Track: SELECT * FROM Track

policy:
  roles:
    developer: [REQUEST_TEST_DATA, CONNECT_TEST_DATA]
    author: [SUBMIT_TEST_PROFILE]
    steward: [APPROVE_TEST_PROFILE, APPROVE_TEST_DATA]
