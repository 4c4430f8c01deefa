"""Data and model files, and other libraries' models, as exact values. Trusted."""
