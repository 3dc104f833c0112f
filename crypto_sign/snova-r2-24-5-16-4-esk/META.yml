# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-24-5-16-4-esk
type: signature
claimed-nist-level: 1
length-public-key: 1016
length-secret-key: 36848
length-signature: 248
nistkat-sha256: "a971a22090bcf3f1146f334980bec96b95046eea30c43bc5a8e3e656e339348a"
nistkat-sha256-10: "e98d4213062e32e71aaf88ed0c6735d8a1f21910f78e4f27b2d0a2faf8d8990d"
nistkat-sha256-100: "aa30341fa91f6db83ba9f782c603f1cd4c925e47ac0bc6d6f488e4a9393213e2"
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
