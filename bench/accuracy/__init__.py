"""The accuracy figures of docs/figures.md, each from whole pictures with no option set."""
