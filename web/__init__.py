"""The web app. Its only Python is the build."""
