name: tinyjambu-128
type: aead
length-key: 16
length-nonce: 12
length-tag: 8
lwc-kat-sha256: "1d138e366e0896716f3570323f781d06cba63ccd5ed87ad3f04d370c8965a742"
specification: "TinyJAMBU version 2 (Wu and Huang, 2021), NIST lightweight cryptography, final round"
security:
  status: ok
  note: "No attack on the mode below its claims is recorded. A related-key attack recovers the key from the bare permutation, but gives no forgery for this set."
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
