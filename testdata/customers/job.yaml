name: customers
vars: {file: testdata/customers/customers.csv}
connections:
  shop: sqlite:out/shop.db
steps:
  - read: "{{file}}"
  - select:
      id: ID::int
      name: trim(Name)
      email: lower(Email)
      balance: Balance::decimal(12,2)
      subscribed: Subscribed::boolean
      joined: Joined::date
  - validate:
      has_email: email like '%@%'
  - split:
      branches:
        - name: subscribed
          steps:
            - filter: subscribed
            - write: out/subscribed.csv
        - name: others
          steps:
            - filter_out: subscribed
            - write: out/others.jsonl
  - name: load
    write: {db: shop, table: customers, key: [id]}
tests:
  - name: cleans a row and rejects one with no address
    given:
      - {ID: "1", Name: " Elm Mill ", Email: A@X.ORG, Balance: "1.5", Subscribed: y, Joined: 2024-02-29}
      - {ID: "2", Name: Fern Press, Email: none, Balance: "0", Subscribed: n, Joined: 2024-03-01}
    expect:
      load: [{id: 1, name: Elm Mill, email: a@x.org, balance: 1.50, subscribed: true}]
    rejects: 1
