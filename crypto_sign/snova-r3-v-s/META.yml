# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-v-s
type: signature
claimed-nist-level: 5
length-public-key: 2716
length-secret-key: 96
length-signature: 591
nistkat-sha256: "faf74fd2bd819d7b3d1d0698a4566be33cdc2f56abb300e79c4d8e67bff4175d"
nistkat-sha256-10: "c7d861067361cf22a943ab6855546dac6eed2c69551b34c20379fffa39d52861"
nistkat-rsp-sha256: "a720a12ddd531aa9073a886f44c19554d7f5a6488f70392e38cc99580d97510e"
nistkat-rsp-title: SNOVA_40_6_16_5_5_6_150
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [14, 29]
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
