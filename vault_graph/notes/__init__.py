"""What a note is. Nothing here does I/O."""
