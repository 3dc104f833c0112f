# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
sources:
  - ../../snova/shared
  - ../../snova/aarch64
  - ../../snova_coefficients/round2-o33-l2-r2
  - ../../snova_coefficients/round2-o33-l2-r2-m33
kernels: ../../snova/probes/aarch64.c
