# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-37-8-16-4-ssk
type: signature
claimed-nist-level: 3
length-public-key: 4112
length-secret-key: 48
length-signature: 376
nistkat-sha256: "ac51b7911d61eb4827ae085240fbe1192c9cbf0251e11da24c7c3134de06ead9"
nistkat-sha256-10: "26edb1362fc8ec47d9d59b50945e55cf6166914f771d812d33a51000e22711cb"
nistkat-sha256-100: "8f44c11e030fa6c19c5d7d49ffb3386e755080a64b46c7e2ee96b9da8556ba3d"
mupq-testvectors-sha256: "036dca19dc3f2755fb8318715770868c22faae329f7a97c97b7e46009654f5be"
specification: "SNOVA, NIST additional signatures, round 1"
security:
  status: below-level
  note: "Forgery costs less than the claimed level. Round 2 changed the public map."
  source: "Cabarcas, Li, Verbel and Villanueva-Polanco, ePrint 2024/1770 (abstract)"
groups: [snova, snova-r1]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [51, 64]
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
