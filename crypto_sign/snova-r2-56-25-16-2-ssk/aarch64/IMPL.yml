# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
sources:
  - ../../snova/shared
  - ../../snova/aarch64
  - ../../snova_coefficients/round2-o25-l2-r2
  - ../../snova_coefficients/round2-o25-l2-r2-m25
kernels: ../../snova/probes/aarch64.c
