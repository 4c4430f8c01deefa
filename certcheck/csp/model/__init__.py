"""Constraint satisfaction: predicates, instances and their encodings as samples. +1 is true."""
