steps:
  - read: contacts.csv
  - java: {class: example.BlockDomain, args: {domain: spam.example}}
  - select: {who: initials(name), email: email}
  - write: "-"
