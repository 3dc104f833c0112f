name: cham-128-256-ctr32
type: stream
length-key: 32
length-nonce: 16
specification: "CHAM-128/256 with the 120 rounds of Roh et al., ICISC 2019, in counter mode with a 32-bit little-endian counter"
security:
  status: ok
  note: "No attack on all 120 rounds is recorded; a differential-linear distinguisher reaches 58. Counter mode has no integrity, and a block must never repeat under one key."
  source: "Roh et al., Revised Version of Block Cipher CHAM, ICISC 2019 (abstract); Differential-Linear Approximations of CHAM, Electronics 13(16), 3141, 2024 (abstract)"
groups: [cham, lightweight]
implementations:
  - name: ref
    version: pqv8
    claims: [unaligned-buffers, overlapping-buffers, thread-safe, no-heap, wipes-secrets, constant-time, prepared-keys, counter-mode]
  - name: avr
    version: pqv8
    claims: [unaligned-buffers, overlapping-buffers, thread-safe, no-heap, wipes-secrets, constant-time, prepared-keys, counter-mode, fixed-key]
    supported_platforms:
      - architecture: avr
