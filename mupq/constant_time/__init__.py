"""Checks that no branch, address or division of an implementation depends on a secret."""
