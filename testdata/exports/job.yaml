# Three departments get three shapes of the same customers.
name: exports
steps:
  - read: {file: testdata/customers/customers.csv, types: {ID: int, Balance: "decimal(12,2)", Joined: date}}
  - set_context: {total: sum(Balance)}
  - split:
      branches:
        - name: crm
          steps:
            - select: {id: ID, name: trim(Name), since: "to_char(Joined, 'DD.MM.YYYY')"}
            - write: out/crm.csv
        - name: marketing
          steps:
            - filter: Subscribed
            - route:
                branches:
                  - {when: Balance >= 2500, steps: [{add: {offer: "'premium'"}}]}
                  - {steps: [{add: {offer: "'standard'"}}]}
            - select: {email: lower(Email), offer: offer}
            - write: out/marketing.jsonl
        - name: analytics
          steps:
            - group:
                by: [Country]
                columns:
                  customers: count(*)
                  balance: sum(Balance)
                  percent: round(100 * sum(Balance) / ctx.total, 1)
            - write: out/analytics.csv
