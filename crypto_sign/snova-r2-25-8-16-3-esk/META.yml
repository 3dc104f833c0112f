# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-25-8-16-3-esk
type: signature
claimed-nist-level: 1
length-public-key: 2320
length-secret-key: 39576
length-signature: 165
nistkat-sha256: "f14fd2c94b7ce267e89be3b2cf44255578cb044944ac63efda07837153accf30"
nistkat-sha256-10: "e7d6ec8b25728debd1cfb593af7dd79bbf751bb45e32fba779d072c44ccea2ee"
nistkat-sha256-100: "1d15226d2935a88be90bdb73d4ecf2d87d2525ac86343dd4bb187051f9507539"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: below-level
  note: "The wedge attack recovers the key in an estimated 2^110 operations."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [5, 18]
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
