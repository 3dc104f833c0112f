"""What the Makefile runs. Private to the checkout, and not installed."""
