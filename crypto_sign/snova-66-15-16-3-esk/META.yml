# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-66-15-16-3-esk
type: signature
claimed-nist-level: 5
length-public-key: 15204
length-secret-key: 432345
length-signature: 381
nistkat-sha256: "2d985476d93cf35720ee8258f94669e9dc66b6cd17b6d96e8ab8b5752157b889"
nistkat-sha256-10: "00b515ea24e9716bf59a0c64e2c55b129a04b38a153654faa3d6ba63ab5e0e54"
nistkat-sha256-100: "9aa9bdb179d22599ad8a612ad5e31468f57e8b270ed4369a675ccfb9fa1837ec"
mupq-testvectors-sha256: "57c647547ffffcdc2ef47b75751d5284ab189fe9383a31e12fc5ef5660ced28b"
specification: "SNOVA, NIST additional signatures, round 1"
security:
  status: weak-keys
  note: "Weak keys allow forgery. The designers stopped recommending rank 3 in August 2024."
  source: "Beullens, ePrint 2024/1297; the designers' official comment on NIST's pqc-forum"
groups: [snova, snova-r1]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [9, 15]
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
  - name: aarch64-blockwise
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time]
    supported_platforms:
      - architecture: arm_8
        operating_systems: [Linux, Darwin]
        required_flags: [asimd]
