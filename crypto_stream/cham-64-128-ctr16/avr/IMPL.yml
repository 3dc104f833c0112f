sources:
  - ../../cham/shared
  - ../../cham/avr
