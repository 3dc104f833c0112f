# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
sources:
  - ../../snova/shared
  - ../../snova/ref
kernels: ../../snova/probes/ref.c
symmetric: portable
