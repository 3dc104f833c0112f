sources:
  - ../../tinyjambu/shared
  - ../../tinyjambu/ref
