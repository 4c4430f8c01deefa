"""Speed measurements. Run each module with `python -m`."""
