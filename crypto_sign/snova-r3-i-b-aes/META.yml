# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-i-b-aes
type: signature
claimed-nist-level: 1
length-public-key: 656
length-secret-key: 96
length-signature: 388
nistkat-sha256: "5b5bcdae396b2c5f99f27d73700bf971e3249869149e55a826f32b89bd999974"
nistkat-sha256-10: "7d715626d1d9df1e7edb9bcde0dd975c8e948ab263f4c48760f0efcd469c052d"
nistkat-rsp-sha256: "27c9289139aa86eda6aab320b532865216634d90b339182b3b72bdd2fab19df1"
nistkat-rsp-title: SNOVA_27_4_16_4_6_5_96_AES
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [1, 9]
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
