"""What builds, runs and publishes the course. A student needs none of it."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
