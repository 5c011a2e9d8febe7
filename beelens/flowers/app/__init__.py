"""The calls that the app makes."""
