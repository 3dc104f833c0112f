"""pqv8: test and benchmark post-quantum cryptography on 64-bit Arm.

The commands and the file formats are the public interface. These modules are private.
"""

__version__ = "0.1.0"
