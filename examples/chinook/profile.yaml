name: chinook
version: 1
description: Masked customers of a music shop, with their invoices, their support staff and the whole catalogue.
roles: [developer]
target: chinook

scenarios:
  - scenario_code: BIG_SPENDER
    description: Customers who have spent 40 or more.
    search: by_spend
    arguments: {at_least: "40"}
    default_count: 10
    max_count: 20
  - scenario_code: AMERICAN
    description: Customers in the USA.
    search: by_country
    arguments: {country: USA}
    default_count: 5
    max_count: 20

masked:
  entity: CUSTOMER
  tables: # references from ref fields and from `under` need not be declared
    Customer: {source: customers, key: [CustomerId]}
    Employee: {source: employees, key: [EmployeeId]}
    Invoice:
      source: invoices
      key: [InvoiceId]
      references: {CustomerId: Customer}
      keep_money: [Total] # so that totals still equal their lines
    InvoiceLine:
      source: lines
      key: [InvoiceLineId]
      references: {TrackId: Track}
      keep_money: [UnitPrice]
  lookups:
    Artist: {catalogue: music, columns: [ArtistId, Name], key: [ArtistId]}
    Album: {catalogue: music, columns: [AlbumId, Title, ArtistId], key: [AlbumId], references: {ArtistId: Artist}}
    Genre: {catalogue: music, columns: [GenreId, Name], key: [GenreId]}
    MediaType: {catalogue: music, columns: [MediaTypeId, Name], key: [MediaTypeId]}
    Track:
      catalogue: music
      columns: [TrackId, Name, AlbumId, MediaTypeId, GenreId, Composer, Milliseconds, Bytes, UnitPrice]
      key: [TrackId]
      references: {AlbumId: Album, MediaTypeId: MediaType, GenreId: Genre}
