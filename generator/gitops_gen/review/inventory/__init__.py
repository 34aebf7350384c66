"""What a cluster has and fetches: its add-ons, their charts, and its images."""
