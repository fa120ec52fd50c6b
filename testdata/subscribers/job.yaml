# One read, three files.
name: subscribers
steps:
  - read: testdata/customers/customers.csv
  - split:
      branches:
        - steps: [{filter: Subscribed}, {select: [ID, Email]}, {write: out/subscribers.csv}]
        - steps: [{filter_out: Subscribed}, {write: out/not-subscribed.csv}]
  - write: out/everyone.csv
