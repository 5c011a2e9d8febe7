"""The report as HTML with SVG charts, for the app and the command line alike."""
