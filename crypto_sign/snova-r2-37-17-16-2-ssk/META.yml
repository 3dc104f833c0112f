# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-37-17-16-2-ssk
type: signature
claimed-nist-level: 1
length-public-key: 9842
length-secret-key: 48
length-signature: 124
nistkat-sha256: "c4e94ffb5675d9d29671f935862b4823244f9a1287564bda53c9af3e443eb40b"
nistkat-sha256-10: "5f74141254cd026f01310047d8072fdce10e32f6e9169493395e1e34f38127fa"
nistkat-sha256-100: "65c38c90423b5876c6124ba3a7d430bd5b7a84dfd8e522c57574cccde4ed6faa"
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
