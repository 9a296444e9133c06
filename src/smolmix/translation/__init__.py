"""Code-mixed text into English, and English into Bengali."""
