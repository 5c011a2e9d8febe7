"""What the job does only outside the browser."""
