name: tinyjambu-192
type: aead
length-key: 24
length-nonce: 12
length-tag: 8
lwc-kat-sha256: "99258e7d27ca7e963219e7b07c9525aee3217909ac9d0f53036290ea5bd3eecd"
nistkat-sha256: "ae00cb83b9a3e14be84ced91b45e5a6674389bd16e3d452c9a0787f485544162"
nistkat-sha256-10: "947c133bfa0bdb12c93bebec475abf46c23cdfd22fe101b00dbcc79033b49678"
mupq-testvectors-sha256: "cbc3f1d3d54bd51d86f59c6ad9036c1f4d812011b7afb751ef20590124dc1f3a"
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
