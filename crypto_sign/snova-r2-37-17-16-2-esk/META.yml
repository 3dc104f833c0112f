# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-37-17-16-2-esk
type: signature
claimed-nist-level: 1
length-public-key: 9842
length-secret-key: 91440
length-signature: 124
nistkat-sha256: "206dd54b3022104d3e455c8d412a65c4f643368d8dcc57e12e2ec941106f8536"
nistkat-sha256-10: "c99d895a0c026437732028e0c416637829ed7728057c24e6409c28b935261395"
nistkat-sha256-100: "a7a705907460bf324cb81514376a4eb9061296c452b5c80afb713c6008c31229"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: below-level
  note: "The wedge attack recovers the key in an estimated 2^103 operations."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [28, 52]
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
