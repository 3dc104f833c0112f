# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-iii-b
type: signature
claimed-nist-level: 3
length-public-key: 1416
length-secret-key: 96
length-signature: 532
nistkat-sha256: "7175ce45fbd3e6b7eca08de8df339a8bb24116531478d1afa2f1e8cf7e59ace9"
nistkat-sha256-10: "d29bd20c4fd40e6d58c5a38e86c0404fca924c0aaaa6a7bde8f9ee929db355c7"
nistkat-rsp-sha256: "018d5fe1584fd63095c2a73cd93dc81b4efc23ed1f317bde7fde9b0ca359e902"
nistkat-rsp-title: SNOVA_38_5_16_4_6_7_120
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [1, 3]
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
