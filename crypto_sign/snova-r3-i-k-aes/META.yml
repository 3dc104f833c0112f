# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-i-k-aes
type: signature
claimed-nist-level: 1
length-public-key: 376
length-secret-key: 96
length-signature: 528
nistkat-sha256: "1a01385d56329bf0977b12d2d5a11004254b02a91c596bc3f4edb21a2a422137"
nistkat-sha256-10: "64104efee4ff92d94b66045b86bd7403e770963eccd7c60a95b9e126a63f5826"
nistkat-rsp-sha256: "91648faac0988c8f3f7deeef11947e218aa9eddecf07cb3e67403e05609e66e9"
nistkat-rsp-title: SNOVA_29_3_16_4_8_5_96_AES
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [27, 42]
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
