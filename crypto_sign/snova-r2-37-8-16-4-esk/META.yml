# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-37-8-16-4-esk
type: signature
claimed-nist-level: 3
length-public-key: 4112
length-secret-key: 133040
length-signature: 376
nistkat-sha256: "b20f664dd61289de79b21bcd1f7084c1ea7686b90aebc485a65a58bffd42281c"
nistkat-sha256-10: "e4401635353e9d8d1a8016b82e740ed6bddbb30f7d90963a98f785a74cbf2fb3"
nistkat-sha256-100: "5fecfae56af596dbd38fd7afc904185362a95692794f1e53fb06f48a1eb9bfb9"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: weakened
  note: "The wedge attack takes an estimated 2^214 operations, still above level 3."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [1, 4]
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
