# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-60-10-16-4-ssk
type: signature
claimed-nist-level: 5
length-public-key: 8016
length-secret-key: 48
length-signature: 576
nistkat-sha256: "af9205c33972a94081067f3c84f83c1779d57860158e49418cfbec733a111798"
nistkat-sha256-10: "e9e534aa8c6e581360ef8e850e0bdd0170b18917137d7483e93327d18215a2f4"
nistkat-sha256-100: "b7c22da35287015006831c94ae96266de893a7ce9a221c69737ec4b4fba86aa3"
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
