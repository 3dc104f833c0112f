# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
extends: ref
sources:
  - ../../snova/blockwise
symmetric: tuned
