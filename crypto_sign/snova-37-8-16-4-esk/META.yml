# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-37-8-16-4-esk
type: signature
claimed-nist-level: 3
length-public-key: 4112
length-secret-key: 128432
length-signature: 376
nistkat-sha256: "234b8d4449acdda2e1da262670b8ea51fa4b240a5ad4968990ac41d608394335"
nistkat-sha256-10: "0f036f7f55ca7e436986854397965408fccd477d19c3672f8211c167600db6a6"
nistkat-sha256-100: "7efce6a114164a71d9418589b6fd3b3ef05e9afc8745571f4713c56dc027a17f"
mupq-testvectors-sha256: "6c0fd57d9fbb4b553d26e23e333de20b02b2892be4489abad4affbc2c80e707a"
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
