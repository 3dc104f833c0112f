name: tinyjambu-128
type: aead
length-key: 16
length-nonce: 12
length-tag: 8
lwc-kat-sha256: "1d138e366e0896716f3570323f781d06cba63ccd5ed87ad3f04d370c8965a742"
nistkat-sha256: "5fc90a8fd1d602984def5a76b38fdd1775dceb9069e376e97497055cf43e2f12"
nistkat-sha256-10: "c058865806795f37c1599b0ae863468bfd4e7f04f1617cb08ad6c5fb6f728d6b"
mupq-testvectors-sha256: "8d2b1e05716ba2fe5cf742cabb8837dc87a7180f820221418b38bc1c8a771d3d"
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
