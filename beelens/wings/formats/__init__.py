"""One module per file format. They convert bytes to and from the job's classes."""
