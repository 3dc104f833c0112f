name: tinyjambu-192
type: aead
length-key: 24
length-nonce: 12
length-tag: 8
lwc-kat-sha256: "99258e7d27ca7e963219e7b07c9525aee3217909ac9d0f53036290ea5bd3eecd"
specification: "TinyJAMBU version 2 (Wu and Huang, 2021), NIST lightweight cryptography, final round"
security:
  status: weakened
  note: "A related-key forgery takes 2^43 time and data, with 2^16 related keys. The designers claim no related-key security."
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
