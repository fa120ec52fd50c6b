# Each order gets its customer's address. Customer 999 does not exist, so that order is rejected.
name: orders
steps:
  - read: testdata/orders/orders.csv
  - lookup:
      from: testdata/customers/customers.csv
      match: {customer: ID}
      take: {email: Email}
  - write: out/orders.csv
