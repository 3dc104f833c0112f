# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-24-5-16-5-esk
type: signature
claimed-nist-level: 3
length-public-key: 1579
length-secret-key: 60048
length-signature: 379
nistkat-sha256: "a68ec72ade822203cd895827c072ce02a5b1d491639f0c4a0ca0434da8b9cf4d"
nistkat-sha256-10: "0bfbbeade822993b11c8072ba80089b95ba97cfb568a9c36dfe21c93980ff6e9"
nistkat-sha256-100: "8fd1c983702afdceb873018ef58a14884206f486deeba7f97d10f653014ff670"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: below-level
  note: "The wedge attack recovers the key in an estimated 2^155 operations."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [0, 17]
implementations:
  - name: ref
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time]
  - name: aarch64
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time]
    supported_platforms:
      - architecture: arm_8
        operating_systems: [Linux, Darwin]
        required_flags: [asimd]
