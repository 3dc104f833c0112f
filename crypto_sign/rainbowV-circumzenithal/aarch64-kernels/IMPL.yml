extends: clean
sources: [../../rainbow, ../../../common/kernels]
supported_platforms:
  - architecture: arm_8
    required_flags: [asimd]
