name: cham-64-128-ctr32
type: stream
length-key: 16
length-nonce: 8
nistkat-sha256: "cd647da64ff129b6a62a7d945211475727ce523c8fddf01a4c6a5309eb2e73ae"
nistkat-sha256-10: "a8fb10452fdfdc532f1d8c0c42bdaaad1dc555a1e8d2b007580bceb4d98ecfe1"
nistkat-sha256-100: "843cf91644af91dfb54123d82d891edd9f82e4b87f6dff1ff8b41ceb48ff5366"
mupq-testvectors-sha256: "74da9554481d8c073e973b5eb42468caf83731e9f824c121650b1fd6fcddd3ab"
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
