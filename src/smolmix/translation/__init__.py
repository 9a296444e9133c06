"""Code-mixed text into English."""
