"""Records in and out: text, CSV, TSV, JSON Lines, Parquet, xlsx, chat exports and HTML."""
