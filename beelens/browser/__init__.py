"""The core's face toward the web app, inside Pyodide. Values cross as JSON."""
