name: tinyjambu-256
type: aead
length-key: 32
length-nonce: 12
length-tag: 8
lwc-kat-sha256: "566117f0218f4c1eb8d23db7aec8488b926eaf849a9374036b9646e38ce7caff"
nistkat-sha256: "108158dee515903d37eb9a32d0f6022723b595e91e66be841bb44cb76ec1841b"
nistkat-sha256-10: "a2c2cb405487450157bc4b0e43acb8827a974670b23ae3a7e68d705927c32283"
mupq-testvectors-sha256: "0a6f14b873256139a7a60f7dbdce99496cc7052ef60a03fca095664b791b0a96"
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
