sources:
  - ../../tinyjambu/shared
  - ../../tinyjambu/avr
