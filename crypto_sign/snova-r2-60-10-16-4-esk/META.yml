# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-60-10-16-4-esk
type: signature
claimed-nist-level: 5
length-public-key: 8016
length-secret-key: 395248
length-signature: 576
nistkat-sha256: "974caa6d06c0bd3407e4164b5eee7f2813fd90e62f26ee6cd4d9f60a36cbe75f"
nistkat-sha256-10: "53a5c350b5860dcc2ba938147b37b933886913e020261f39319f97168eabae03"
nistkat-sha256-100: "91ca1b90850e419e6beceeb4b141c4b23c3befacdcfdb9069c949c63d7d3fcef"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: ok
  note: "No attack below the claimed level is recorded. Round 3 supersedes it."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [10, 26]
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
