"""The method of Devlin et al. (2025), BeeSAM2, on `transformers`. It needs the extra `sam`."""
