# Processing, beside a branch that logs and one that tells an API.
# Give the API's address, as in api=http://127.0.0.1:8080, or try it with --dry-run.
name: branches
vars: {api: "http://127.0.0.1:8080"}
steps:
  - read: {file: testdata/customers/customers.csv, types: {ID: int, Balance: "decimal(12,2)"}}
  - split:
      branches:
        - name: log
          steps:
            - filter: Balance > 4900
            - log: {message: "customer {ID} has a balance of {Balance}", level: warn}
        - name: api
          steps:
            - filter: Country = 'JP'
            - select: [ID, Email]
            - http: {url: "{{api}}/customers/{ID}", method: PUT, concurrency: 2}
  - add: {Name: trim(Name)}
  - write: out/processed.csv
