name: cham-128-128-ctr32
type: stream
length-key: 16
length-nonce: 16
nistkat-sha256: "6f2d749b5376284604dd19134a72deb0b6d95f1ec17ab555afc36f448e9f83f2"
nistkat-sha256-10: "3a0dbf6e2bb5c3a2ef3739b79ebecc1500814ebc270452583c9b2bdbe55e23d2"
nistkat-sha256-100: "035cda2b851f2ec29deb52fc715e25097d7e1b3d0b4202bbcb1a78327b59de17"
mupq-testvectors-sha256: "9ee73780472b803300235b6f37e6f5906f8e3971c26ee4ba4d60ea3a84d5133f"
specification: "CHAM-128/128 with the 112 rounds of Roh et al., ICISC 2019, in counter mode with a 32-bit little-endian counter"
security:
  status: ok
  note: "No attack on all 112 rounds is recorded; a differential-linear distinguisher reaches 58. Counter mode has no integrity, and a block must never repeat under one key."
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
