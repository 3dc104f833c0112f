extends: clean
sources: [../../kyber, ../../../common/kernels]
defines: [CLEAN_PREFIX=PQCLEAN_MLKEM768_CLEAN_]
supported_platforms:
  - architecture: arm_8
    required_flags: [asimd]
