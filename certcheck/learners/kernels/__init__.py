"""The learners' inner loops. They allocate nothing, and also run uncompiled."""
