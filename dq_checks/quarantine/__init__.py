"""Splits a table into its valid and its rejected rows."""
