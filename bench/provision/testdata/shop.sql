-- Fills a shop from the table wanted(customers, invoices). An invoice has six lines.
CREATE TABLE Customer (CustomerId INTEGER PRIMARY KEY, FirstName TEXT, LastName TEXT, Address TEXT, Country TEXT, Phone TEXT, Email TEXT, Joined DATE);
CREATE TABLE Invoice (InvoiceId INTEGER PRIMARY KEY, CustomerId INTEGER, InvoiceDate DATETIME, BillingAddress TEXT, BillingCountry TEXT, Total NUMERIC);
CREATE TABLE InvoiceLine (InvoiceLineId INTEGER PRIMARY KEY, InvoiceId INTEGER, TrackId INTEGER, UnitPrice NUMERIC, Quantity INTEGER);

WITH RECURSIVE ids(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM ids, wanted WHERE n < customers),
named AS (
  SELECT n, '["Luís","Leonie","François","Bjørn","Helena","Astrid","Daan"]' ->> (n % 7) AS first,
    '["Gon","Köh","Trem","Han","Wich","Hol","Gru","Pee","Niel","Mar","Roch"]' ->> (n % 11) ||
    ('["ber","sen","ter","lov","tin","mei","dal","wick","ston","ham","ner","gar","vik"]' ->> (n % 13)) AS last
  FROM ids)
INSERT INTO Customer
SELECT n, first, last, format('%d %s Street', n % 997 + 1, '["Ullevål","Klanova","Rotenturm","Grétry","Sønder"]' ->> (n % 5)),
  '["Brazil","Germany","Canada","Norway"]' ->> (n % 4), format('+49 711 %08d', n * 7919 % 100000000),
  format('customer.%d@mail%d.example', n, n % 50), date('2015-01-01', n % 3000 || ' days')
FROM named;

WITH RECURSIVE each(n) AS (SELECT 1 FROM wanted WHERE invoices > 0 UNION ALL SELECT n + 1 FROM each, wanted WHERE n < invoices)
INSERT INTO Invoice
SELECT NULL, CustomerId, datetime(Joined, n * 41 || ' days'), Address, Country, 8.94 FROM Customer CROSS JOIN each;

INSERT INTO InvoiceLine
SELECT NULL, InvoiceId, (InvoiceId * 31 + value) % 3500 + 1, iif(value % 2, 0.99, 1.99), 1
FROM Invoice CROSS JOIN json_each('[1,2,3,4,5,6]');

CREATE INDEX InvoiceCustomer ON Invoice (CustomerId);
CREATE INDEX LineInvoice ON InvoiceLine (InvoiceId);
