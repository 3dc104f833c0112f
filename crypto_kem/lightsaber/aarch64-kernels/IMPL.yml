extends: clean
sources: [../../saber/kernels, ../../../common/kernels]
exclude: [pack_unpack.c, poly.c, poly_mul.c]
defines: [CLEAN_PREFIX=PQCLEAN_LIGHTSABER_CLEAN_]
supported_platforms:
  - architecture: arm_8
    required_flags: [asimd]
