# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-v-b
type: signature
claimed-nist-level: 5
length-public-key: 1891
length-secret-key: 96
length-signature: 691
nistkat-sha256: "e5c57530317bc71346139cdf75600a544cbd4154a297a6b81920d4068fa1deb0"
nistkat-sha256-10: "fa096617b11fc2eaeddbb0866fa1f58df67216f7ca5a4505d575e57997f3f780"
nistkat-rsp-sha256: "7d7205da9730a79f9558ae2903a8bd96a46eaa109b27922b44051aff17d9b1e0"
nistkat-rsp-title: SNOVA_40_5_16_5_6_6_150
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [6, 19]
implementations:
  - name: ref
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time, prepared-keys]
  - name: aarch64
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time, prepared-keys]
    supported_platforms:
      - architecture: arm_8
        operating_systems: [Linux, Darwin]
        required_flags: [asimd]
