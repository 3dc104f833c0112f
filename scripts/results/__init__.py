"""What `make results` does: measure, and write results/ and the README's figures."""
