name: cham-128-256-ctr32
type: stream
length-key: 32
length-nonce: 16
nistkat-sha256: "4fec023ed280050304591fb2f5cb4bd387afd6dbb420f47917e1260ccf91a62b"
nistkat-sha256-10: "39424ece06909544f9c4b1ba4ce107e17dfd15fd7d8575f8874f25ea0e8302a7"
nistkat-sha256-100: "014dd25f87e919e6c9087344d958d4c1c514e5de5e4ecf7869e8ed72f6f717bf"
mupq-testvectors-sha256: "420f3904fa4d2f5b5d916eb5a54b565066ee9e9a8a41190ca76491d38c6b62e9"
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
