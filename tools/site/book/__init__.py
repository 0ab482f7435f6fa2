"""The Jupyter Book edition."""
