# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-24-5-16-4-ssk
type: signature
claimed-nist-level: 1
length-public-key: 1016
length-secret-key: 48
length-signature: 248
nistkat-sha256: "2759723cf44a3122df1d243132474255302edd2c7eb492986a4150c0099fa6fa"
nistkat-sha256-10: "79c1b2f8874b70a13e8354a94c493dc5be4deaa21e59aecd162e3f72ee48dd08"
nistkat-sha256-100: "0958f4433311079eb8192fc65fddc3ca0b5f79dc22f7a2b34690741d182ccdd1"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: weakened
  note: "The wedge attack takes an estimated 2^155 operations, still above level 1."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [20, 70]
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
