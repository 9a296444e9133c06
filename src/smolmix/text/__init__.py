"""Strings only: tokens, sentences, scripts and spellings."""
