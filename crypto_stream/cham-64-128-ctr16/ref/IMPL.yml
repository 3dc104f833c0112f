sources:
  - ../../cham/shared
  - ../../cham/ref
