name: cham-64-128-ctr32
type: stream
length-key: 16
length-nonce: 8
specification: "CHAM-64/128 with the 88 rounds of Roh et al., ICISC 2019, in counter mode with a 32-bit little-endian counter"
security:
  status: ok
  note: "No attack on all 88 rounds is recorded; a differential-linear distinguisher reaches 46. Counter mode has no integrity, and a block must never repeat under one key. The 64-bit block shows after about 2^32 blocks under one key, so change keys long before. Random 32-bit nonces collide near 2^16 messages."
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
