"""Between Latin letters and Devanagari, Tamil and Bengali."""
