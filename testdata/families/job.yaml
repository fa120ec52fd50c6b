# Nested JSON into a parent and a child table. The third line has no code, and is rejected.
name: families
connections: {catalog: "sqlite:out/catalog.db"}
steps:
  - read: testdata/families/families.jsonl
  - validate: {has_code: code <> ''}
  - split:
      branches:
        - steps:
            - select: {code: code, label: "coalesce(labels.fr_FR, labels.en_US)"}
            - write: {db: catalog, table: family, key: [code], batch_size: 500}
  - explode: {column: attributes, as: attribute}
  - select: {family: code, attribute: attribute}
  - write: {db: catalog, table: family_attribute, key: [family, attribute]}
