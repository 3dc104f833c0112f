name: tinyjambu-256
type: aead
length-key: 32
length-nonce: 12
length-tag: 8
lwc-kat-sha256: "566117f0218f4c1eb8d23db7aec8488b926eaf849a9374036b9646e38ce7caff"
specification: "TinyJAMBU version 2 (Wu and Huang, 2021), NIST lightweight cryptography, final round"
security:
  status: weakened
  note: "A related-key forgery takes 2^33 time and data, with 2^14 related keys. The designers claim no related-key security."
  source: "Dunkelman, Ghosh and Lambooij, IACR Transactions on Symmetric Cryptology 2023(2), 176-188 (abstract)"
groups: [tinyjambu, lightweight]
implementations:
  - name: ref
    version: pqv8
    claims: [unaligned-buffers, overlapping-buffers, thread-safe, no-heap, wipes-secrets, constant-time, prepared-keys]
  - name: avr
    version: pqv8
    claims: [unaligned-buffers, overlapping-buffers, thread-safe, no-heap, wipes-secrets, constant-time, prepared-keys]
    supported_platforms:
      - architecture: avr
