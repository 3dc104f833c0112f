description: Any 64-bit Arm core; NEON, but no AES instructions (Raspberry Pi 3 and 4)
generic: true
features: [asimd]
cflags: -march=armv8-a
qemu-cpu: cortex-a72
