"""The learners' inner loops. They allocate nothing, and the updates also run uncompiled."""
