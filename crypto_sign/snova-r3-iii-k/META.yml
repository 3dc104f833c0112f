# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-iii-k
type: signature
claimed-nist-level: 3
length-public-key: 912
length-secret-key: 96
length-signature: 688
nistkat-sha256: "ed125aa4bfa4bf2618b5f3313222e953431d3a1ccf6c6e318588a4b8b8247957"
nistkat-sha256-10: "378a82330f1837bc0d1484ea2d0e9d0c6db795d189b79e0a5b533ada52a786a1"
nistkat-rsp-sha256: "aa458be4a2fc8c4682ddf0ded9410a97d9514fcfa02910c266e0982b93a70c2b"
nistkat-rsp-title: SNOVA_38_4_16_4_8_7_128
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [3, 4]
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
