"""Publishing the course, and rehearsing that on this machine."""
