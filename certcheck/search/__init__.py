"""The fast search. Untrusted: it only proposes witnesses and proofs."""
