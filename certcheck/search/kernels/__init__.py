"""The compiled inner loops. They work on memory that the caller lays out, and allocate nothing."""
