extends: clean
sources: [../../rainbow]
supported_platforms:
  - architecture: arm_8
    required_flags: [asimd]
