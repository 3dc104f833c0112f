description: Any core with the AES and SHA-2 instructions (Raspberry Pi 5, Graviton 2)
generic: true
features: [asimd, aes, pmull, sha2]
cflags: -march=armv8-a+crypto
qemu-cpu: cortex-a72
